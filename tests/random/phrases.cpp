// The statements that compute. Each mostly reads the last result, so that the two may fuse.

#include "random/draft.hpp"

#include <algorithm>
#include <utility>

namespace test::random
{
namespace
{

auto size_along(Along along) { return along == Along::rows ? &Shape::columns : &Shape::rows; }

Shape spectrum_of(Shape real, Along along)
{
  auto& length = real.*size_along(along);
  length = length / 2 + 1;
  return real;
}

class Phrase
{
public:
  explicit Phrase(Draft& draft) : draft_(draft), form_(draft.form), detail_(draft.detail) {}

  void line_maps() { maps(any_line(), 2); }
  void matrix_maps() { maps(any_matrix(), 2); }

  void reduction()
  {
    auto const shape = any_shape();
    maps(shape, 1);
    add(Reduce{source(shape), form_.one_in(2)});
  }

  void transform_among_maps()
  {
    auto const shape = transform_shape(form_.one_in(2));
    among_maps(shape, shape, [&] { transform(source(shape), any_axes(shape)); });
  }

  void fast_convolution()
  {
    auto const shape = transform_shape(form_.one_in(3));
    auto const along = any_axis(shape);
    transform(source(shape), along);
    if (shape.is_line)
      map(shape);
    else
      multiply_lines(shape, along);
    transform(source(shape), along);
  }

  void convolution_by_value()
  {
    auto const shape = transform_shape(false);
    among_maps(shape, shape, [&] {
      auto const input = source(shape);
      auto const weights = draft_.related(Shape::line(shape.columns));
      auto const scale = static_cast<float>(restraint({input, weights}) / shape.columns);
      write(Convolve{target(shape), input, weights, scale});
    });
  }

  void padded_transform()
  {
    enum Zeros { whole_before, tail_before, tail_after, never };
    auto const shape = transform_shape(form_.one_in(2));
    auto const along = any_axis(shape);
    auto const zeros = form_.pick({whole_before, whole_before, tail_before, tail_after, never});
    auto const part = form_.one_in(4) ? any_part() : Part::whole;
    bool const is_complex = part == Part::whole;
    auto const padded =
        zeros != never && is_complex ? target(shape) : draft_.related(shape).with(part);
    auto const [head, tail] = split(padded, along);

    if (zeros == whole_before || zeros == tail_before)
      fill(zeros == whole_before ? padded : tail);
    if (!draft_.is_bounded && form_.one_in(3))
      map(head.shape());
    is_complex ? map(head.shape(), head) : map_to(head);
    if (zeros == tail_after)
      fill(tail);
    is_complex ? transform(padded, along) : transform_real(padded, along);
  }

  void fir() { filter({Design::Kind::fir, form_.pick({5, 40}), decimation(), filter_length()}); }
  void iir() { filter({Design::Kind::iir, form_.pick({1, 2}), 1, filter_length()}); }

  void convolution()
  {
    filter({Design::Kind::convolution, form_.pick({5, 40}), decimation(), form_.pick({100, 2000})});
  }

  void stencil()
  {
    Shape const shape{matrix_side(draft_.side - 2), detail_.between(33, draft_.side - 2)};
    auto const all = draft_.related({shape.rows + 2, shape.columns + 2});
    auto const middle = draft_.use(all.crop(1, 1, shape));
    write(Assign{Form::stencil,
                 form_.one_in(3) ? middle : target(shape),
                 {all.crop(0, 1, shape), all.crop(2, 1, shape), all.crop(1, 0, shape),
                  all.crop(1, 2, shape)},
                 draft_.scalar(0.35),
                 {}});
    map(shape, middle);
  }

  void kept_expression()
  {
    auto const shape = any_shape();
    auto const x = source(shape);
    add(Keep{x, draft_.related(shape), draft_.scalar(0.7), draft_.scalar(0.7)});
    if (!form_.one_in(3))
      map(shape, x);
    if (form_.one_in(2) && x.block < shared_blocks)
      renew(draft_, x.block);
    write(Assign_kept{target(shape)});
  }

  void real_forward()
  {
    auto const shape = transform_shape(form_.one_in(2));
    map_to(real_target(shape));
    auto const input = real_source(shape);
    transform_real(input, any_axis(shape));
  }

  void real_inverse()
  {
    auto const shape = transform_shape(form_.one_in(2));
    auto const along = any_axis(shape);
    auto const spectrum = spectrum_of(shape, along);
    among_maps(spectrum, shape, [&] {
      auto const input = source(spectrum);
      write(Transform{real_target(shape), input, along, true, false, unit_gain(shape, along)});
    });
  }

  void sums()
  {
    auto const shape = any_matrix();
    auto const row_sums = Shape::line(shape.rows);
    bool const runs = form_.one_in(2);
    among_maps(shape, runs ? shape : row_sums, [&] {
      std::vector sources{source(shape)};
      if (!runs)
        sources.push_back(draft_.related(Shape::line(shape.columns)));
      auto const a = draft_.scalar(restraint(sources) / shape.columns);
      write(Assign{runs ? Form::running_sum : Form::product,
                   target(runs ? shape : row_sums),
                   sources,
                   a,
                   {}});
    });
  }

  /// A result is read in another order, or in part.
  void rearrangement()
  {
    auto const shape = transform_shape(form_.one_in(3));
    auto const whole = form_.one_in(4) ? draft_.related(shape) : temporary(draft_, shape);
    auto const along = any_axis(shape);
    if (form_.one_in(2))
      map(shape, whole);
    else
      write(Transform{whole, source(shape), along, false, false, unit_gain(shape, along)});

    draft_.current = rearranged(whole, along);
    auto const part = draft_.current->shape();
    if (form_.one_in(3) && part.*size_along(along) > 1)
      transform(source(part), along);
    else
      map(part);
  }

  /// Only the ends of a transform's lines are read, before its result dies.
  void crop()
  {
    auto const shape = transform_shape(form_.one_in(3));
    auto const whole = temporary(draft_, shape);
    auto const along = any_axis(shape);
    draft_.add(Transform{whole, source(shape), along, false, false, unit_gain(shape, along)});
    last_use(split(whole, along).second, Form::affine);
  }

  /// A result dies after one statement that can fuse with it, and one that cannot.
  void two_readers()
  {
    auto const shape = any_matrix();
    auto const whole = temporary(draft_, shape);
    draft_.add(Assign{Form::affine, whole, {source(shape)}, draft_.scalar(1), draft_.scalar(1)});
    draft_.add(Assign{Form::affine, draft_.related(shape), {whole}, draft_.scalar(1), {}});
    last_use(whole, Form::swapped);
  }

  void swap()
  {
    auto const shape = transform_shape(form_.one_in(3));
    if (form_.one_in(2))
      map(shape);
    auto const input = source(shape);
    write(Assign{Form::swapped, target(shape), {input}, draft_.scalar(1), {}});
    form_.one_in(2) ? map(shape) : transform(source(shape), any_axis(shape));
  }

  /// Two statements read one view, and a third may read both their results.
  void siblings()
  {
    auto const shape = any_shape();
    auto const shared = source(shape);
    std::vector<View> results;
    for (auto const kind : {Form::affine, Form::copy})
      add(Assign{
          kind, results.emplace_back(target(shape)), {shared}, draft_.scalar(1), draft_.scalar(1)});
    if (form_.one_in(2))
      write(Assign{form_.one_in(3) ? Form::centred : Form::blend, target(shape), results,
                   draft_.scalar(0.7), draft_.scalar(0.7)});
  }

private:
  // Shapes. If kernels must be few, `detail` varies a size only within a range that shares one.

  /// The last result's, or none.
  std::optional<Shape> continued(bool is_line, int most)
  {
    auto const& last = draft_.current;
    if (last && last->is_line == is_line && last->shape().count() <= most && !detail_.one_in(4))
      return last->shape();
    return std::nullopt;
  }

  Shape any_line()
  {
    auto const all = draft_.side * draft_.side;
    auto const length =
        form_.one_in(4)
            ? all
            : detail_.between(draft_.is_bounded ? 2 : 1, detail_.pick({16, 600, all / 3, all - 4}));
    return continued(true, all).value_or(Shape::line(length));
  }

  int matrix_side(int most) { return detail_.between(draft_.is_bounded ? 33 : 1, most); }

  Shape any_matrix()
  {
    auto const side = draft_.side;
    // Lines of 128 or more have a kernel of their own.
    auto const most = draft_.is_bounded ? std::min(side - 4, 100) : side;
    auto const rows = matrix_side(most);
    Shape const shape{rows, detail_.one_in(3) ? rows : matrix_side(most)};
    return continued(false, side * side).value_or(form_.one_in(5) ? Shape{side, side} : shape);
  }

  Shape any_shape() { return form_.one_in(2) ? any_line() : any_matrix(); }

  /// The model's transform is quadratic, so they are short.
  Shape transform_shape(bool is_line)
  {
    auto const length = [&](std::initializer_list<int> usual, int most) {
      return draft_.is_bounded || form_.one_in(2) ? form_.pick(usual) : form_.between(2, most);
    };
    auto const side = [&] { return length({32, 32, 16, 20, 37}, draft_.side); };
    auto const shape =
        is_line ? Shape::line(length({64, 64, 60, 37, 256, 1024}, 700)) : Shape{side(), side()};
    auto const last = continued(is_line, is_line ? 1024 : 4096);
    return last && last->columns > 1 && (is_line || last->rows > 1) ? *last : shape;
  }

  int decimation() { return form_.pick({1, 1, 3}); }
  int filter_length() { return form_.pick({100, 100, 2000, 2000, 7}); }

  Along any_axis(Shape const& shape)
  {
    return shape.is_line ? Along::rows : form_.pick({Along::rows, Along::columns});
  }

  Along any_axes(Shape const& shape)
  {
    return !shape.is_line && form_.one_in(4) ? Along::both : any_axis(shape);
  }

  // Views.

  /// The start of each line, and the rest.
  std::pair<View, View> split(View const& view, Along along)
  {
    auto head = view.shape();
    auto tail = head;
    auto const size = size_along(along);
    auto const length = head.*size;
    if (form_.one_in(2))
      head.*size = length / 2;
    else
      head.*size = draft_.is_bounded ? detail_.between(2, 7) : detail_.between(1, length - 1);
    tail.*size = length - head.*size;
    return {draft_.use(view.crop(0, 0, head)),
            draft_.use(view.crop(view.shape().rows - tail.rows, view.shape().columns - tail.columns,
                                 tail))};
  }

  View rearranged(View view, Along along)
  {
    enum Way { transpose, reverse, head, tail };
    auto const way = form_.pick({transpose, transpose, reverse, head, tail});
    if (way == head || way == tail)
    {
      auto const [first, second] = split(view, along);
      return way == head ? first : second;
    }
    if (auto& columns = view.columns; way == reverse || view.is_line)
      columns = {columns[columns.count - 1], -columns.step, columns.count};
    else
      view.is_transposed = !view.is_transposed;
    return view;
  }

  bool follows(Shape const& shape)
  {
    return !form_.one_in(8) && draft_.current && draft_.current->shape() == shape;
  }

  View source(Shape const& shape)
  {
    return follows(shape) ? draft_.current->with(Part::whole) : draft_.related(shape);
  }

  View target(Shape const& shape)
  {
    return form_.one_in(4) ? temporary(draft_, shape) : draft_.related(shape);
  }

  Part any_part() { return form_.pick({Part::real, Part::imag}); }
  View real_target(Shape const& shape) { return draft_.related(shape).with(any_part()); }

  View real_source(Shape const& shape)
  {
    if (follows(shape) && draft_.current->part != Part::whole)
      return *draft_.current;
    return source(shape).with(any_part());
  }

  // Scales that keep values, and so rounding errors, from growing.

  double restraint(std::vector<View> const& factors) const
  {
    double peak = 1;
    for (auto const& factor : factors)
      peak = std::max(peak, draft_.model().peak_of(factor));
    return 1 / peak;
  }

  static float unit_gain(Shape const& shape, Along along)
  {
    return static_cast<float>(
        1 / std::sqrt(along == Along::both ? shape.count() : shape.*size_along(along)));
  }

  // Statements.

  void add(Action action)
  {
    draft_.add(std::move(action));
    if (detail_.one_in(8))
      add_interlude(draft_);
  }

  /// The last result often dies now, if it is a temporary, with its statement still pending.
  void write(auto const& statement)
  {
    auto const last = std::exchange(draft_.current, statement.target);
    add(statement);
    if (!form_.one_in(3) && last && last->block >= shared_blocks &&
        last->block != statement.target.block)
    {
      draft_.add(Drop{last->block});
      draft_.forget(last->block);
    }
  }

  /// Of a temporary.
  void last_use(View const& view, Form kind)
  {
    auto const result = draft_.related(view.shape());
    draft_.add(Assign{kind, result, {view}, draft_.scalar(1), {}});
    if (view.block >= shared_blocks && view.block != result.block)
    {
      draft_.add(Drop{view.block});
      draft_.forget(view.block);
    }
    draft_.current = result;
  }

  void fill(View const& view) { add(Assign{Form::fill, view, {}, {}, draft_.scalar(0.5)}); }

  void map(Shape const& shape, std::optional<View> const& given_target = {})
  {
    using enum Form;
    auto const kind = draft_.is_bounded && !form_.one_in(8)
                          ? form_.pick({affine, blend})
                          : form_.pick({affine, affine, blend, blend, blend, copy, functor, fill});
    std::vector<View> sources;
    if (kind != fill)
      sources.push_back(source(shape));
    if (kind == blend)
      sources.push_back(draft_.related(shape));
    auto const size = kind == blend ? 0.7 : 1;
    write(Assign{kind, given_target ? *given_target : target(shape), sources, draft_.scalar(size),
                 draft_.scalar(size)});
  }

  void map_to(View const& part)
  {
    auto const kind = form_.pick({Form::real_affine, Form::magnitude});
    auto const input = kind == Form::magnitude ? source(part.shape()) : real_source(part.shape());
    write(Assign{kind, part, {input}, draft_.scalar(1), draft_.scalar(1)});
  }

  void multiply_lines(Shape const& shape, Along along)
  {
    bool const by_rows = along == Along::rows;
    std::vector const sources{source(shape),
                              draft_.related(Shape::line(by_rows ? shape.columns : shape.rows))};
    write(Assign{by_rows ? Form::times_rows : Form::times_columns,
                 form_.one_in(2) ? sources.front() : target(shape),
                 sources,
                 draft_.scalar(restraint(sources)),
                 {}});
  }

  void maps(Shape const& shape, int least)
  {
    for (auto left = least + form_.below(draft_.is_bounded ? 2 : 6); left != 0; --left)
      if (form_.one_in(6))
        map_to(real_target(shape));
      else if (!shape.is_line && form_.one_in(6))
        multiply_lines(shape, any_axis(shape));
      else
        map(shape);
  }

  void among_maps(Shape const& input, Shape const& output, auto const& add_statement)
  {
    auto const sides = form_.below(3);
    if (sides != 0)
      map(input);
    add_statement();
    if (sides == 1)
      return;
    if (draft_.current && draft_.current->part != Part::whole)
      map_to(real_target(output));
    else
      map(output);
  }

  void transform(View const& input, Along along)
  {
    auto const shape = input.shape();
    write(Transform{form_.one_in(2) ? input : target(shape), input, along, form_.one_in(2),
                    form_.one_in(5), unit_gain(shape, along)});
  }

  void transform_real(View const& input, Along along)
  {
    auto const shape = input.shape();
    write(Transform{target(spectrum_of(shape, along)), input, along, false, false,
                    unit_gain(shape, along)});
  }

  void filter(Design const& design)
  {
    using enum Filter::Before;
    auto const inputs = Shape::line(design.length);
    auto const outputs = Shape::line(design.outputs());
    among_maps(inputs, outputs, [&] {
      auto const input = source(inputs);
      auto const before = form_.one_in(4) ? replace_by_copy : detail_.one_in(8) ? reset : nothing;
      // A call that decimates may leave its last output as it was, so that needs a value.
      write(Filter{design, inputs == outputs ? target(outputs) : draft_.related(outputs), input,
                   before});
    });
  }

  Draft& draft_;
  Dice& form_;
  Dice& detail_;
};

} // namespace

void add_phrase(Draft& draft, std::uint64_t kind)
{
  constexpr std::array kinds{&Phrase::line_maps,
                             &Phrase::matrix_maps,
                             &Phrase::reduction,
                             &Phrase::transform_among_maps,
                             &Phrase::fast_convolution,
                             &Phrase::convolution_by_value,
                             &Phrase::padded_transform,
                             &Phrase::fir,
                             &Phrase::iir,
                             &Phrase::stencil,
                             &Phrase::kept_expression,
                             &Phrase::real_forward,
                             &Phrase::real_inverse,
                             &Phrase::rearrangement,
                             &Phrase::swap,
                             &Phrase::siblings,
                             &Phrase::crop,
                             &Phrase::two_readers,
                             &Phrase::sums,
                             &Phrase::convolution};
  draft.begin_phrase();
  (Phrase(draft).*kinds[kind % kinds.size()])();
}

} // namespace test::random
