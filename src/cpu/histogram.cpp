#include "cpu/partition.hpp"
#include "cpu/ranges.hpp"
#include "cpu/run.hpp"
#include "cpu/simd.hpp"
#include "ir/numerics/binning.hpp"

#include <mutex>

namespace vsip::impl::cpu
{
namespace
{

constexpr double nanoseconds_to_count = 0.7;

template <typename T>
void find_bins(Binning<T> binning, T const* values, std::int64_t count, int* bins)
{
#pragma omp simd
  for (std::int64_t i = 0; i < count; ++i)
    bins[i] = binning(values[i]);
}

/// One thread's counts.
template <typename T>
class Counter
{
public:
  explicit Counter(primitive::Histogram const& histogram)
    : binning_(histogram), counts_(histogram.bins() + 1)
  {
    if constexpr (Floating<T>)
      find_ = visit_simd([]<Simd Level>() -> decltype(find_) {
        return Compiled_for<Level>::template run<find_bins<T>>;
      });
  }

  void count(Evaluator const& stage, Tile const& tile)
  {
    // The bins are found in a loop of their own, which has no dependence to keep it scalar.
    std::array<int, tile_capacity> bins;
    auto* const counts = counts_.data();
    for (std::int64_t first = 0; first < tile.size(); first += tile_capacity)
    {
      auto const count = std::min(tile_capacity, tile.size() - first);
      find_(binning_, stage.fed_values<T>() + first, count, bins.data());
#pragma GCC unroll 4
      for (std::int64_t i = 0; i != count; ++i)
        ++counts[bins[i]];
    }
  }

  /// Adds the counts to the totals, and starts again.
  void hand_over(std::int32_t* totals)
  {
    std::transform(counts_.begin(), counts_.end() - 1, totals, totals, std::plus());
    std::ranges::fill(counts_, 0);
  }

private:
  Binning<T> binning_;
  /// The last is for NaN.
  std::vector<std::int32_t> counts_;
  void (*find_)(Binning<T>, T const*, std::int64_t, int*) = find_bins<T>;
};

template <typename T>
void count_all(Task const& task, primitive::Histogram const& histogram, std::int32_t* totals)
{
  Partition const partition(task, task.stages.front(), std::nullopt, nanoseconds_to_count);
  std::mutex mutex;
  partition.share([&](Pieces& pieces) {
    Counter<T> counter(histogram);
    partition.evaluate(pieces, [&](std::int64_t, Evaluator const& stage, Tile const& tile) {
      counter.count(stage, tile);
    });
    std::scoped_lock const lock(mutex);
    counter.hand_over(totals);
  });
}

template <typename T>
void count_by_tiles(Task const& task, primitive::Histogram const& histogram, std::int32_t* totals)
{
  auto const& stage = task.stages.front();
  auto const& tiles = histogram.counts.shape.size;
  auto const threads =
      threads_for_stage(stage, nanoseconds_to_count * static_cast<double>(stage.shape.count()));
  for_each_range(tiles[0] * tiles[1], threads, [&](Range const& share) {
    Counter<T> counter(histogram);
    Evaluator evaluator(stage);
    for (auto n = share.first; n != share.end; ++n)
    {
      auto const rows = part_of(stage.shape.size[0], n / tiles[1], tiles[0]);
      auto const columns = part_of(stage.shape.size[1], n % tiles[1], tiles[1]);
      for (auto row = rows.first; row != rows.end; ++row)
        for_each_tile({{row}, 1, 0, 0}, columns.first, columns.end, [&](Tile const& tile) {
          evaluator.run(tile);
          counter.count(evaluator, tile);
        });
      counter.hand_over(totals + n * histogram.bins());
    }
  });
}

} // namespace

void run(Task const& task, primitive::Histogram const& histogram)
{
  auto* const totals = reinterpret_cast<std::int32_t*>(histogram.counts.operand.storage->host());
  auto const size = histogram.counts.shape.count();
  if (histogram.earlier)
    std::copy_n(reinterpret_cast<std::int32_t const*>(histogram.earlier->host()), size, totals);
  else
    std::fill_n(totals, size, 0);
  visit_type(histogram.type, [&]<typename T>() {
    if constexpr (!Complex<T>)
      (histogram.has_tiles() ? count_by_tiles<T> : count_all<T>)(task, histogram, totals);
  });
}

} // namespace vsip::impl::cpu
