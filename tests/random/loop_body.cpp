// The statements of a loop's body. Each mostly reads the last result, so that a wrong value in any
// of them reaches an output.

#include "random/loop.hpp"

#include <algorithm>
#include <utility>

namespace test::random::loops
{
namespace
{

// The first two scratch vectors hold results.
/// Only Twist::carries writes it.
constexpr int weights_scratch = 2;
constexpr int total_scratch = 3;

class Body
{
public:
  Body(Draft& draft, bool is_for_workers)
    : draft_(draft), form_(draft.form), is_for_workers_(is_for_workers), twist_(any_twist()),
      shape_(any_loop_shape(draft, is_for_workers ? worker_threads : form_.pick({1, 1, 1, 2})))
  {
    auto const block = draft.detail.below(shared_blocks);
    for (int i = 0; i != 2; ++i)
    {
      inputs_[i] = any_lines(draft, shape_, (block + i) % shared_blocks, true);
      auto& [lines, order] = outputs_[i];
      lines = any_lines(draft, shape_, (block + 2 + i) % shared_blocks, false);
      bool const needs_neighbours =
          twist_ == Twist::reads_behind || twist_ == Twist::writes_neighbour;
      order = !needs_neighbours && form_.one_in(6) ? permuted_order(draft, shape_)
                                                   : regular_order(draft, shape_);
    }
    if (twist_ == Twist::writes_repeats)
      outputs_[0].order = repeating_order(draft, shape_);
    if (twist_ == Twist::writes_windows)
      outputs_[0].lines = overlapping_windows(outputs_[0].lines, shape_);
  }

  Loop write()
  {
    if (shape_.is_nested() && form_.one_in(3))
      add_step(any_scratch(), Step::When::before_inner);
    if (twist_ == Twist::skips_scratch)
    {
      add_step(scratch(0), Step::When::odd);
      scratch_[0].read_first = scratch_[0].written;
    }
    if (twist_ == Twist::leaves_stale || form_.one_in(8))
      add_padded_transform();

    bool const has_total = form_.one_in(4);
    for (auto left = form_.below(form_.pick({1, 3, 3, 6})); left != 0; --left)
      if (has_total && form_.one_in(2))
        add_accumulation();
      else if (form_.one_in(12))
        add_step(output(form_.below(2)), Step::When::odd);
      else
        add_step(form_.one_in(4) ? output(form_.below(2)) : any_scratch());
    is_ending_ = true;
    if (!has_total || twist_ != Twist::none || form_.one_in(2))
      add_step(output(0));
    if (has_total)
      add_accumulation();
    add_ending();

    for (int i = 0; i != weights_scratch; ++i)
      scratch_[i].is_local = twist_ < Twist::carries && !has_outer_scratch_ && form_.one_in(4);
    return {shape_, steps_, scratch_, {outputs_[0].lines.block, outputs_[1].lines.block}};
  }

private:
  Twist any_twist()
  {
    using enum Twist;
    if (!form_.one_in(4))
      return none;
    auto const twist = form_.pick({reads_behind, reads_behind, reads_fixed, reads_scrambled,
                                   reads_across, writes_neighbour, writes_repeats, writes_windows,
                                   carries, carries, leaves_stale, skips_scratch});
    // These would stray into another worker's share.
    return is_for_workers_ && (twist == reads_across || twist == writes_windows) ? reads_behind
                                                                                 : twist;
  }

  // Operands.

  Piece whole() const { return {0, shape_.length}; }
  Piece head() const { return {0, shape_.head}; }
  Piece tail() const { return {shape_.head, shape_.length - shape_.head}; }
  Piece any_piece() { return form_.one_in(4) ? form_.pick({head(), tail()}) : whole(); }
  Part any_part() { return form_.pick({Part::real, Part::imag}); }

  /// As in Scratch.
  unsigned bits_of(Piece const& piece) const
  {
    auto const parts = piece.part == Part::whole ? 3U : piece.part == Part::real ? 1U : 2U;
    return (piece.first < shape_.head ? parts : 0) |
           (piece.first + piece.count > shape_.head ? parts << 2U : 0);
  }

  static Operand scratch(int number) { return {std::nullopt, {}, 0, number}; }

  /// Or else an output, if a write would reach the next iteration's read.
  Operand any_scratch()
  {
    auto const number = form_.below(weights_scratch);
    return scratch_[number].read_first == 0 ? scratch(number) : output(1);
  }

  /// With a `lead`, it is the line of a later or an earlier iteration.
  Operand output(int number, int lead = 0) const
  {
    auto [lines, order] = outputs_[number];
    auto const shift = order[1] < order[0] ? -lead : lead;
    for (auto& line : order)
      line += shift;
    return {lines, order};
  }

  Order any_order()
  {
    switch (form_.below(12))
    {
    case 0: return permuted_order(draft_, shape_);
    case 1: return repeating_order(draft_, shape_);
    case 2: return shape_.is_nested() ? outer_order(shape_) : fixed_order(draft_, shape_);
    default: return regular_order(draft_, shape_);
    }
  }

  Operand input() { return {inputs_[form_.below(2)], any_order()}; }

  /// Once in a loop whose twist is a read.
  std::optional<Operand> twisted_source()
  {
    if (has_read_twist_ || !(is_ending_ || form_.one_in(2)))
      return std::nullopt;
    has_read_twist_ = true;
    auto operand = output(0);
    switch (twist_)
    {
    case Twist::reads_behind: return output(0, form_.pick({-1, -1, -2}));
    case Twist::reads_fixed: operand.order = fixed_order(draft_, shape_); return operand;
    case Twist::reads_scrambled: operand.order = permuted_order(draft_, shape_); return operand;
    case Twist::reads_across: operand.lines = lines_across(*operand.lines); return operand;
    case Twist::carries: return scratch(weights_scratch);
    default: return std::nullopt;
    }
  }

  /// The columns where they are rows, and the reverse.
  static Lines lines_across(Lines lines)
  {
    // A reversed line starts too late to leave room.
    if (lines.step < 0)
      lines.first /= 2;
    return {lines.block, lines.first, lines.plane == 0 ? lines.pitch : 1, std::abs(lines.step), 0,
            false,       false};
  }

  Operand any_source()
  {
    if (auto const twisted = twisted_source())
      return *twisted;
    if (last_ && !form_.one_in(6))
      return *std::exchange(last_, std::nullopt);
    if (auto const number = form_.below(weights_scratch);
        scratch_[number].written != 0 && form_.one_in(2))
      return scratch(number);

    // These only look like dependences.
    auto const& order = outputs_[0].order;
    bool const is_regular =
        std::ranges::is_sorted(order) || std::ranges::is_sorted(order, std::greater());
    if (shape_.shares == 2 && form_.one_in(2))
      return {outputs_[0].lines, any_order(), 1};
    auto const lead = form_.pick({0, 0, 1, 2});
    return form_.one_in(3) ? output(0, is_regular ? lead : 0) : input();
  }

  Operand cut(Operand operand, int count, Part part)
  {
    auto& piece = operand.piece;
    auto const first = form_.pick({0, shape_.length - count});
    piece = {piece.count == count && !form_.one_in(4) ? piece.first : first, count, part};
    operand.is_reversed = form_.one_in(24);
    return operand;
  }

  Operand source(int count, Part part = Part::whole) { return cut(any_source(), count, part); }

  // Scalars.

  /// Each call gives the next iteration's.
  std::function<Value()> any_scalar(double magnitude)
  {
    auto const changes_one_in = form_.pick({0, 0, 0, 0, 1, 1, 12});
    return
        [&draft = draft_, magnitude, changes_one_in, value = draft_.scalar(magnitude)]() mutable {
          if (changes_one_in != 0 && draft.detail.one_in(changes_one_in))
            value = draft.scalar(magnitude);
          return value;
        };
  }

  /// For a product with an input, which no statement of the loop changes.
  double restraint(Lines const& lines) const
  {
    return 1 / draft_.model().peak_of(View::all_of(lines.block, {draft_.side, draft_.side}));
  }

  // Statements.

  void add(std::vector<Operand> operands, decltype(Step::action) action)
  {
    for (auto const& operand : operands)
      if (auto& use = scratch_[operand.scratch]; !operand.lines && &operand != operands.data())
        use.read_first |= bits_of(operand.piece) & ~use.written;
    last_ = operands.front();
    if (!last_->lines)
      scratch_[last_->scratch].written |= bits_of(last_->piece);
    steps_.push_back({std::move(operands), std::move(action)});
  }

  void assign(Form kind, std::vector<Operand> operands, double size)
  {
    auto const a = any_scalar(size);
    add(std::move(operands), [kind, a, b = any_scalar(0.6)](auto const& views, int, int) {
      return Assign{kind, views[0], {views.begin() + 1, views.end()}, a(), b()};
    });
  }

  void map(Operand const& target)
  {
    using enum Form;
    auto const count = target.piece.count;
    auto const kind = form_.one_in(24) ? form_.pick({functor, swapped, centred, running_sum})
                                       : form_.pick({affine, affine, blend, blend, copy, multiply});
    std::vector operands{target, source(count)};
    auto size = kind == blend ? 0.7 : kind == running_sum ? 1.0 / count : 1;
    if (kind == blend || kind == centred)
      operands.push_back(source(count));
    else if (kind == multiply && twist_ != Twist::carries && form_.one_in(2))
      operands.push_back(cut(scratch(weights_scratch), count, Part::whole));
    else if (kind == multiply)
      size = restraint(*operands.emplace_back(cut(input(), count, Part::whole)).lines);
    assign(kind, operands, size);
  }

  void map_to_part(Operand const& target)
  {
    bool const is_real = form_.one_in(2);
    assign(is_real ? Form::real_affine : Form::magnitude,
           {target, source(target.piece.count, is_real ? any_part() : Part::whole)}, 1);
  }

  void transform(Operand const& target, Operand const& from)
  {
    bool const is_complex = target.piece.part == from.piece.part;
    bool const is_inverse = is_complex ? form_.one_in(2) : from.piece.part == Part::whole;
    bool const is_by_value = is_complex && form_.one_in(4);
    bool const keeps_plan = !form_.one_in(12);
    auto const scale =
        static_cast<float>(1 / std::sqrt(std::max(target.piece.count, from.piece.count)));
    add({target, from}, [=](auto const& views, int, int) {
      return Transform{views[0], views[1], Along::rows, is_inverse, is_by_value, scale, keeps_plan};
    });
  }

  void real_transform(Operand target)
  {
    auto const bins = shape_.length / 2 + 1;
    // A scratch vector's use is noted by pieces, so a spectrum must fill the head.
    bool const is_forward = bins == shape_.head;
    target.piece = is_forward ? head() : Piece{0, shape_.length, any_part()};
    transform(target, is_forward ? source(shape_.length, any_part()) : source(bins));
  }

  void filter(Operand const& target)
  {
    using enum Design::Kind;
    auto const outputs = target.piece.count;
    bool const is_real = target.piece.part != Part::whole;
    auto const kind = form_.pick({fir, fir, convolution, convolution, is_real ? fir : iir});
    auto const size = kind == iir ? 1 : std::min(form_.pick({3, 5, 40}), (outputs + 1) / 2);
    Design design{kind, size, 1, kind == convolution ? outputs - size + 1 : outputs, 0, is_real};
    if (kind == fir && size > 2 && 2 * outputs <= shape_.length)
    {
      // With an odd length, the phase and the number of outputs change from call to call.
      design.decimation = 2;
      design.length = 2 * outputs - (target.lines && form_.one_in(3) ? 1 : 0);
    }

    // One filter for all lines, one for each line, or one for each run of the inner loop.
    auto const run = form_.pick({shape_.count, shape_.count, 1, shape_.inner});
    auto const first = 1 + draft_.detail.below(2);
    auto const before = form_.one_in(8) ? Filter::Before::reset : Filter::Before::nothing;
    add({target, source(design.length, is_real ? any_part() : Part::whole)},
        [=](auto const& views, int iteration, int worker) mutable {
          design.number = (first + iteration / run) * worker_threads + worker;
          return Filter{design, views[0], views[1], before};
        });
  }

  void product(Operand const& target)
  {
    auto const columns = any_piece().count;
    auto const matrix = View::all_of(inputs_[0].block, {target.piece.count, columns});
    auto const a = any_scalar(restraint(inputs_[0]) / std::sqrt(columns));
    add({target, source(columns)}, [=](auto const& views, int, int) {
      return Assign{Form::product, views[0], {matrix, views[1]}, a(), {}};
    });
  }

  /// Both parts in turn, or only one.
  void add_parts(Operand target)
  {
    auto const from = last_;
    bool const filters = form_.one_in(2);
    auto const first = any_part();
    for (auto const part : {first, first == Part::real ? Part::imag : Part::real})
      if (part == first || !form_.one_in(3))
      {
        target.piece.part = part;
        last_ = from;
        filters ? filter(target) : map_to_part(target);
      }
  }

  void add_step(Operand target, Step::When when = Step::When::always)
  {
    auto const first = steps_.size();
    target.piece = any_piece();
    switch (form_.below(20))
    {
    case 0:
    case 1:
    case 2:
    case 3: transform(target, source(target.piece.count)); break;
    case 4: real_transform(target); break;
    case 5:
    case 6: filter(target); break;
    case 7:
    case 8: add_parts(target); break;
    case 9: product(target); break;
    default: map(target);
    }
    for (auto i = first; i != steps_.size(); ++i)
      steps_[i].when = when;
    has_outer_scratch_ = has_outer_scratch_ || when == Step::When::before_inner;
  }

  /// The tail is zeroed in each iteration, or only before the loop.
  void add_padded_transform()
  {
    auto padded = scratch(0);
    padded.piece = head();
    form_.one_in(3) ? add_parts(padded) : map(padded);
    bool const is_stale = twist_ == Twist::leaves_stale;
    bool const zeroes = !is_stale && form_.one_in(2);
    padded.piece = tail();
    if (zeroes)
      add({padded},
          [](auto const& views, int, int) { return Assign{Form::fill, views[0], {}, {}, {}}; });

    padded.piece = whole();
    auto target = is_stale || (zeroes && form_.one_in(2)) ? padded : scratch(1);
    target.piece = whole();
    transform(target, padded);
  }

  /// Into a scratch vector, or into one line for each run of the inner loop.
  void add_accumulation()
  {
    auto total = scratch(total_scratch);
    if (shape_.is_nested() && form_.one_in(2))
      total = {outputs_[1].lines, outer_order(shape_)};
    total.piece = any_piece();
    auto const term = source(total.piece.count);
    assign(form_.one_in(4) ? Form::blend : Form::accumulate, {total, term, total}, 0.25);
  }

  void add_ending()
  {
    if (twist_ == Twist::carries)
      add_step(scratch(weights_scratch));
    if (twist_ == Twist::writes_neighbour)
      add_step(output(0, form_.pick({1, 1, -1, 2})));
    if (shape_.is_nested() && form_.one_in(3))
      add_step(output(1), Step::When::after_inner);
  }

  struct Output
  {
    Lines lines;
    Order order;
  };

  Draft& draft_;
  Dice& form_;
  bool is_for_workers_;
  Twist twist_;
  Loop_shape shape_;
  std::array<Lines, 2> inputs_{};
  std::array<Output, 2> outputs_{};
  std::array<Scratch, scratch_blocks> scratch_;
  std::vector<Step> steps_;
  /// The last result, until a statement reads it.
  std::optional<Operand> last_;
  bool is_ending_ = false;
  bool has_read_twist_ = false;
  bool has_outer_scratch_ = false;
};

} // namespace

Loop any_loop(Draft& draft, bool is_for_workers) { return Body(draft, is_for_workers).write(); }

} // namespace test::random::loops
