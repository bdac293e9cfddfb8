// A 2-D convolution, in patches of outputs. Going down a patch, it keeps the input rows that the
// kernel covers; those of a separable kernel are filtered along the row as they come in.

#include "cpu/partition.hpp"
#include "cpu/plain_stage.hpp"
#include "cpu/ranges.hpp"
#include "cpu/run.hpp"
#include "cpu/weighted_sum.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// The kept rows should stay in the first-level cache, but a patch must be wide enough to repay
/// the work on each row.
constexpr std::int64_t kept_bytes = 1 << 15;
constexpr std::int64_t narrowest_patch = 256;

template <typename T>
class Stencil
{
public:
  Stencil(Task const& task, primitive::Stencil const& primitive)
    : down_(primitive.sides[0]), across_(primitive.sides[1]), separable_(primitive.separable),
      border_(primitive.border), inputs_(task.shape()), outputs_(task.stages[1].shape),
      width_(patch_width()), layout_(across_.length, across_.decimation, width_),
      pitch_(Aligned_buffer::round_up((separable_ ? width_ : layout_.size()) * sizeof(T)) /
             sizeof(T)),
      rows_(down_.length * pitch_ * sizeof(T)),
      undealt_(layout_.is_trivial() ? 0 : layout_.reach(width_)),
      unfiltered_(separable_ ? layout_.size() : 0), results_(width_), load_(task.stages[0]),
      store_(task.stages[1])
  {
    if (auto const plain = plain_target(task.stages[1]);
        plain && plain->scale == 1 && plain->operand.stride[1] == 1)
      target_ = plain->operand;

    auto const* const taps = reinterpret_cast<T const*>(primitive.taps->host());
    auto const place = [](primitive::Stencil::Axis const& axis, std::int64_t tap) {
      return axis.first_tap + tap * axis.tap_stride;
    };
    for (std::int64_t v = 0; v != across_.length; ++v)
      if (separable_)
      {
        row_weights_.push_back(taps[place(across_, v)]);
        row_lines_.push_back(unfiltered_.data() + layout_.place_of(v));
      }
      else
        places_.push_back(layout_.place_of(v));
    if (separable_)
      places_ = {0};
    for (std::int64_t u = 0; u != down_.length; ++u)
      for (std::int64_t v = 0; v != std::ssize(places_); ++v)
        weights_.push_back(taps[place(down_, u) + (separable_ ? 0 : place(across_, v))]);
    lines_.resize(weights_.size());
  }

  void run(Range rows, Range columns)
  {
    for (auto first = columns.first; first < columns.end; first += width_)
      run_patch({{rows.first}, 1, first, std::min(width_, columns.end - first)}, rows.end);
  }

private:
  std::int64_t patch_width() const
  {
    auto const cached =
        power_of_two_below(kept_bytes / sizeof(T) / down_.length / across_.decimation);
    auto const widest = ceil_div(4 * tile_capacity, across_.decimation);
    return std::min({std::max(cached, narrowest_patch), widest, tile_capacity, outputs_.size[1]});
  }

  /// No row is as many as `down_.length` above the first.
  std::int64_t slot_of(std::int64_t row) const { return (row + down_.length) % down_.length; }
  T* kept_row(std::int64_t slot) const { return rows_.as<T>() + slot * pitch_; }

  /// Reads the columns from `begin` up to `end`, which may lie beyond the row's ends.
  void read_columns(std::int64_t row, std::int64_t begin, std::int64_t end, T* to)
  {
    auto const load = [&](Range const& columns, T* place) {
      for_each_tile({{row}, 1, 0, 0}, columns.first, columns.end, [&](Tile const& tile) {
        load_.run(tile);
        load_.feed(window_on(place + (tile.first - columns.first)), tile);
      });
    };
    auto const first_inside = std::clamp<std::int64_t>(0, begin, end);
    Range const inside{first_inside, std::clamp(inputs_.size[1], first_inside, end)};
    load(inside, to + (inside.first - begin));
    for (auto const outside : {Range{begin, inside.first}, Range{inside.end, end}})
      for (auto column = outside.first; column != outside.end; ++column)
        if (auto const source = index_within(column, inputs_.size[1], border_); source < 0)
          to[column - begin] = T();
        else if (source >= inside.first && source < inside.end)
          to[column - begin] = to[source - begin];
        else
          load({source, source + 1}, to + (column - begin));
  }

  void read_row(std::int64_t row, Tile const& patch, T* branches)
  {
    auto* const to = layout_.is_trivial() ? branches : undealt_.data();
    auto const begin = across_.phase + patch.first * across_.decimation - (across_.length - 1);
    auto const count = layout_.reach(patch.count);
    if (auto const source = index_within(row, inputs_.size[0], border_); source < 0)
      std::fill_n(to, count, T());
    else
      read_columns(source, begin, begin + count, to);
    if (!layout_.is_trivial())
      layout_.deal(branches, to, patch.count);
  }

  void keep_row(std::int64_t row, Tile const& patch)
  {
    auto* const kept = kept_row(slot_of(row));
    read_row(row, patch, separable_ ? unfiltered_.data() : kept);
    if (separable_)
      weighted_sum<T>(kept, patch.count, row_weights_.data(), row_lines_);
  }

  void run_patch(Tile patch, std::int64_t end_row)
  {
    auto unread = -down_.length;
    for (auto& line = patch.origin[0]; line != end_row; ++line)
    {
      auto const newest = down_.phase + line * down_.decimation;
      for (unread = std::max(unread, newest - down_.length + 1); unread <= newest; ++unread)
        keep_row(unread, patch);

      auto slot = slot_of(newest);
      for (auto next = lines_.begin(); next != lines_.end();
           slot = (slot == 0 ? down_.length : slot) - 1)
        for (auto const place : places_)
          *next++ = kept_row(slot) + place;
      auto* const sums =
          target_ ? reinterpret_cast<T*>(window_of(*target_, 2, patch).data) : results_.data();
      weighted_sum<T>(sums, patch.count, weights_.data(), lines_);
      if (!target_)
        store_.run(patch, window_on(sums));
    }
  }

  primitive::Stencil::Axis down_;
  primitive::Stencil::Axis across_;
  bool separable_;
  Border border_;
  Shape inputs_;
  Shape outputs_;
  /// The outputs in a row of a patch.
  std::int64_t width_;
  Polyphase layout_;
  std::int64_t pitch_;
  Aligned_buffer rows_;
  std::vector<T> undealt_;
  std::vector<T> unfiltered_;
  std::vector<T> results_;

  /// The terms of a separable kernel's filter along a row.
  std::vector<T> row_weights_;
  std::vector<T const*> row_lines_;
  /// The terms of an output: for each kept row, those at these places in it.
  std::vector<std::int64_t> places_;
  std::vector<T> weights_;
  std::vector<T const*> lines_;

  Evaluator load_;
  Evaluator store_;
  /// Set if the sums go straight to it.
  std::optional<Operand> target_;
};

template <typename T>
void run_typed(Task const& task, primitive::Stencil const& primitive)
{
  auto const& [down, across] = primitive.sides;
  auto const& outputs = task.stages[1].shape;
  // Reading and writing an element costs as much as several terms.
  auto const terms =
      8 + (primitive.separable ? down.length + across.length : down.length * across.length);
  auto const threads = threads_for_stage(task.stages[1], nanoseconds_per_term<T> *
                                                             static_cast<double>(outputs.count()) *
                                                             static_cast<double>(terms));

  // Patches one above another read the rows between them twice.
  auto const wanted = threads == 1 ? 1 : ranges_per_thread * threads;
  auto const layers = std::clamp<std::int64_t>(outputs.size[0] / (8 * down.length), 1, wanted);
  auto const strips =
      std::min(ceil_div(wanted, layers), ceil_div(outputs.size[1], narrowest_patch));
  share_out(layers * strips, threads, [&](Pieces& pieces) {
    Stencil<T> stencil(task, primitive);
    while (auto const piece = pieces.next())
      stencil.run(part_of(outputs.size[0], *piece / strips, layers),
                  part_of(outputs.size[1], *piece % strips, strips));
  });
}

} // namespace

void run(Task const& task, primitive::Stencil const& stencil)
{
  visit_inexact(stencil.type, [&]<typename T>() {
    if (task.stages[1].shape.count() != 0)
      run_typed<T>(task, stencil);
  });
}

} // namespace vsip::impl::cpu
