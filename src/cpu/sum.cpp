// Sums and maxima along some dimensions.

#include "cpu/axis_partition.hpp"
#include "cpu/evaluator.hpp"
#include "cpu/fold.hpp"
#include "cpu/lane_sums.hpp"
#include "cpu/matrix_product.hpp"
#include "cpu/run.hpp"

namespace vsip::impl::cpu
{
namespace
{

// A fold has the results so far of some lanes.

template <typename T>
class Sums
{
public:
  explicit Sums(std::int64_t lanes)
    : sums_(lanes), results_(std::min(lanes, tile_capacity) * sizeof(T))
  {}

  void restart() { std::ranges::fill(sums_, Wide_sum<T>()); }
  void take(T const* values, Tile const& tile, std::int64_t lane, std::int64_t, bool is_across)
  {
    add_to_lanes(&sums_[lane], values, tile, is_across);
  }
  void join(Sums const& later)
  {
    std::ranges::transform(sums_, later.sums_, sums_.begin(), fn::add());
  }
  void finish(Evaluator& last, Tile const& tile, std::int64_t lane)
  {
    vectorised<T, round>(results_.as<T>(), &sums_[lane], tile.count);
    last.run(tile, {results_.data(), tile.count});
  }

private:
  static void round(T* results, Wide_sum<T> const* sums, std::int64_t count)
  {
    std::transform(sums, sums + count, results, [](Wide_sum<T> sum) { return convert<T>(sum); });
  }

  By_lane<Wide_sum<T>> sums_;
  Aligned_buffer results_;
};

template <typename T>
class Maxima
{
public:
  explicit Maxima(std::int64_t lanes) : values_(lanes), steps_(lanes) {}

  /// A first value replaces this, unless it is just as bad.
  void restart()
  {
    using Limits = std::numeric_limits<T>;
    std::ranges::fill(values_, Limits::has_quiet_NaN ? Limits::quiet_NaN() : Limits::lowest());
    std::ranges::fill(steps_, 0);
  }

  void take(T const* values, Tile const& tile, std::int64_t lane, std::int64_t step, bool is_across)
  {
    if (is_across)
      return vectorised<T, take_across>(&values_[lane], &steps_[lane], values, tile.lines,
                                        tile.count, step);
    auto const& fold = fold_for(Reduction::maximum, type_of<T>);
    for (std::int64_t line = 0; line != tile.lines; ++line)
    {
      Partial best;
      fold.add(best, values + line * tile.count, tile.count, {step, 1});
      offer(lane + line, best.value.as<T>(), best.position);
    }
  }

  void join(Maxima const& later)
  {
    for (std::int64_t lane = 0; lane != std::ssize(values_); ++lane)
      offer(lane, later.values_[lane], later.steps_[lane]);
  }

  void finish(Evaluator& last, Tile const& tile, std::int64_t lane)
  {
    last.run(tile, window_on(&values_[lane], tile.count), window_on(&steps_[lane], tile.count));
  }

private:
  void offer(std::int64_t lane, T value, std::int64_t step)
  {
    if (improves<Reduction::maximum>(value, values_[lane]))
      std::tie(values_[lane], steps_[lane]) = std::pair(value, step);
  }

  static void take_across(T* __restrict best, std::int64_t* __restrict steps,
                          T const* __restrict values, std::int64_t lines, std::int64_t count,
                          std::int64_t step)
  {
    for (; lines != 0; --lines, values += count, ++step)
      for (std::int64_t lane = 0; lane != count; ++lane)
      {
        // As improves(), with no branch.
        bool const wins = !(values[lane] <= best[lane]) & !std::isnan(values[lane]);
        best[lane] = wins ? values[lane] : best[lane];
        steps[lane] = wins ? step : steps[lane];
      }
  }

  By_lane<T> values_;
  By_lane<std::int64_t> steps_;
};

template <typename Fold, typename T>
void fold_along(Task const& task, int axes)
{
  Axis_partition const partition(task, axes, INT64_MAX);
  auto const finish = [&](Fold& fold, Axis_partition::Piece const& piece, Evaluator& last) {
    auto const [first, end] = piece.lanes;
    for_each_tile({piece.origin, 1, 0, 0}, first, end, [&, first = first](Tile const& tile) {
      fold.finish(last, tile, tile.first - first);
    });
  };
  auto const pieces_to_join = partition.parts() == 1 ? 0 : partition.bands() * partition.parts();
  std::vector<std::optional<Fold>> parts(pieces_to_join);

  partition.share([&](Pieces& pieces) {
    Evaluator first(partition.task().stages.front());
    Evaluator last(task.stages.back());
    Fold own(partition.band_width());
    while (auto const number = pieces.next())
    {
      auto const piece = partition.piece(*number);
      auto& fold = parts.empty() ? own : parts[*number].emplace(partition.band_width());
      fold.restart();
      partition.for_each_tile_of(
          piece, [&](Tile const& tile, std::int64_t lane, std::int64_t step) {
            first.run(tile);
            fold.take(first.fed_values<T>(), tile, lane, step, partition.is_across());
          });
      if (parts.empty())
        finish(fold, piece, last);
    }
  });

  if (parts.empty())
    return;
  Evaluator last(task.stages.back());
  for (std::int64_t band = 0; band != partition.bands(); ++band)
  {
    for (auto later = band + partition.bands(); later < pieces_to_join; later += partition.bands())
      parts[band]->join(*parts[later]);
    finish(*parts[band], partition.piece(band), last);
  }
}

} // namespace

void run(Task const& task, primitive::Sum const& sum)
{
  if (auto const product = as_matrix_product(task); product && multiply(task, *product))
    return;
  visit_type(sum.type, [&]<typename T>() {
    if constexpr (!std::is_same_v<T, bool>)
      fold_along<Sums<T>, T>(task, sum.summed);
  });
}

void run(Task const& task, primitive::Maximum const& maximum)
{
  visit_type(maximum.type, [&]<typename T>() {
    if constexpr (!Complex<T> && !std::is_same_v<T, bool>)
      fold_along<Maxima<T>, T>(task, 1);
  });
}

} // namespace vsip::impl::cpu
