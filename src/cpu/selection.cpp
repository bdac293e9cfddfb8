// The cores that go from a number to an element or a value, or the other way.

#include "core/binning.hpp"
#include "core/types.hpp"
#include "cpu/division.hpp"
#include "cpu/run.hpp"
#include "cpu/simd.hpp"

#include <mutex>

namespace vsip::impl::cpu
{
namespace
{

template <typename T>
T* elements_of(Region const& region)
{
  return reinterpret_cast<T*>(region.operand.storage->host());
}

template <typename T>
void generate(Task const& task, Random_core const& random)
{
  auto const draws = draws_per_value(random.deviate, Complex<T>);
  Random_generator generator(random.sequence, random.drawn);
  std::int64_t next = 0;
  run_both_passes<T>(task, [&](Evaluator const& pass, Tile const& tile, T* values) {
    for (auto const number : std::span(pass.fed_values<std::int64_t>(), tile.size()))
    {
      if (number != next)
        generator = {random.sequence, random.drawn + number * draws};
      *values++ = generator.next<T>(random.deviate);
      next = number + 1;
    }
  });
}

template <typename T>
void find_bins(Binning<T> binning, T const* values, std::int64_t count, int* bins)
{
#pragma omp simd
  for (std::int64_t i = 0; i < count; ++i)
    bins[i] = binning(values[i]);
}

template <typename T>
void count_values(Task const& task, Binning<T> const& binning, std::span<std::int32_t> counts)
{
  // The bins are found in a loop of their own, which has no dependence to keep it scalar.
  auto* find = find_bins<T>;
  if constexpr (Floating<T>)
    find = visit_simd([]<Simd Level>() -> decltype(find) {
      return Compiled_for<Level>::template run<find_bins<T>>;
    });

  constexpr double nanoseconds_to_count = 0.7;
  Division const division(task, task.passes.front(), std::nullopt, nanoseconds_to_count);
  std::mutex mutex;
  division.share([&](Pieces& pieces) {
    // The last is for NaN.
    std::vector<std::int32_t> own(counts.size() + 1);
    std::array<int, tile_capacity> bins;
    division.evaluate(pieces, [&](std::int64_t, Evaluator const& pass, Tile const& tile) {
      for (std::int64_t first = 0; first < tile.size(); first += tile_capacity)
      {
        auto const count = std::min(tile_capacity, tile.size() - first);
        find(binning, pass.fed_values<T>() + first, count, bins.data());
#pragma GCC unroll 4
        for (std::int64_t i = 0; i != count; ++i)
          ++own[bins[i]];
      }
    });
    std::scoped_lock const lock(mutex);
    std::transform(counts.begin(), counts.end(), own.begin(), counts.begin(), std::plus());
  });
}

} // namespace

void run(Task const& task, Gather_core const& gather)
{
  visit_type(gather.type, [&]<typename T>() {
    auto const* source = elements_of<T>(gather.source);
    run_both_passes<T>(task, [&](Evaluator const& pass, Tile const& tile, T* values) {
      for (auto const number : std::span(pass.fed_values<std::int64_t>(), tile.size()))
        *values++ = source[number];
    });
  });
}

void run(Task const& task, Random_core const& random)
{
  visit_inexact(random.type, [&]<typename T>() { generate<T>(task, random); });
}

void run(Task const& task, Scatter_core const& scatter)
{
  visit_type(scatter.type, [&]<typename T>() {
    auto* const target = elements_of<T>(scatter.target);
    run_first_pass(task, [&](Evaluator const& pass, Tile const& tile) {
      auto const* value = pass.fed_values<T>();
      for (auto const position : std::span(pass.positions(), tile.size()))
        if (auto const next = *value++; position >= 0)
          target[position] = next;
    });
  });
}

void run(Task const& task, Histogram_core const& histogram)
{
  auto* const counts = elements_of<std::int32_t>(histogram.counts);
  auto const& shape = histogram.counts.shape;
  if (histogram.earlier)
    std::copy_n(
        elements_of<std::int32_t>({packed_operand(histogram.earlier, Type::i32, shape), shape}),
        shape.count(), counts);
  else
    std::fill_n(counts, shape.count(), 0);
  visit_type(histogram.type, [&]<typename T>() {
    if constexpr (!Complex<T>)
      count_values<T>(task, Binning<T>(histogram), std::span(counts, shape.count()));
  });
}

} // namespace vsip::impl::cpu
