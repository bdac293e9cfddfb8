// The cores that go from a number to an element or a value, or the other way.

#include "core/binning.hpp"
#include "core/types.hpp"
#include "cpu/evaluator.hpp"
#include "cpu/run.hpp"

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
void count_values(Task const& task, Binning<T> const& binning, std::span<std::int32_t> counts)
{
  // The bins are found in a loop of their own, which has no dependence to keep it scalar.
  std::vector<int> bins;
  run_first_pass(task, [&](Evaluator const& pass, Tile const& tile) {
    bins.resize(tile.size());
    std::ranges::transform(std::span(pass.fed_values<T>(), tile.size()), bins.begin(), binning);
    for (auto const bin : bins)
      if (bin != std::ssize(counts))
        ++counts[bin];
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
  visit_type(random.type, [&]<typename T>() {
    if constexpr (Inexact<T>)
      generate<T>(task, random);
  });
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
