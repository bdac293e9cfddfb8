// One kernel starts the counts, and the groups of a second add their own to them.

#include "codegen/map/tiles.hpp"
#include "ir/numerics/binning.hpp"

namespace vsip::impl::codegen
{
namespace
{

struct Histogram_tuning
{
  Tiling tiling;
  /// At most so many counters in a group, when it has several for each bin.
  std::int64_t counters;
};

constexpr Tuned<Histogram_tuning> histogram_tuning{.other = {{256, 16, 8}, 1024},
                                                   .nvidia = {{1024, 64, 1}, 2048}};

/// A kernel that counts all the task's values together.
Kernel_plan plan_counting(Task const& task, primitive::Histogram const& histogram,
                          Device_limits const& limits)
{
  static constexpr Kernel_template code{
      "histogram", {&files::tiles, &files::bins, &files::counters, &files::histogram}};
  return plan_tile_loop(task, code, histogram.type, histogram_tuning(limits).tiling, limits);
}

Kernel_plan plan_counting_by_tiles(Task const& task, primitive::Histogram const& histogram,
                                   Device_limits const& limits)
{
  static constexpr Kernel_template code{"tile_histogram",
                                        {&files::bins, &files::counters, &files::tile_histogram}};
  // Enough groups to fill the device, if each item then has several values to repay its counters.
  constexpr std::int64_t groups_per_unit = 8;
  constexpr std::int64_t values_per_item = 8;
  auto const& size = task.shape().size;
  auto const& tiles = histogram.counts.shape.size;
  auto const count = tiles[0] * tiles[1];
  auto const group_size = group_size_up_to(map_tiling(limits).group_size, limits);
  auto const parts = std::min(ceil_div(groups_per_unit * limits.compute_units, count),
                              ceil_div(task.shape().count() / count, values_per_item * group_size));
  Kernel_plan plan{&task, &code, histogram.type, group_size, count * parts};
  plan.arguments = {{{"rows"}, Argument::Index{size[0]}},
                    {{"columns"}, Argument::Index{size[1]}},
                    {{"tiles_down"}, Argument::Index{tiles[0]}},
                    {{"tiles_across"}, Argument::Index{tiles[1]}},
                    {{"parts"}, Argument::Index{parts}}};
  return plan;
}

/// See kernels/histogram/bins.cl.
template <typename T>
void add_range(Kernel_plan& plan, T low, T high, std::int64_t bins)
{
  plan.arguments.insert(plan.arguments.end(),
                        {{{"low"}, Scalar::of(low)}, {{"high"}, Scalar::of(high)}});
  plan.constants.push_back({"INTEGRAL", std::integral<T>});
  if constexpr (std::integral<T>)
  {
    auto const width = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
    plan.constants.push_back(
        {"NARROW_PLACES", width * bins <= std::numeric_limits<std::uint32_t>::max()});
  }
  else
  {
    auto const unit = unit_of_range(low, high);
    plan.arguments.insert(plan.arguments.end(),
                          {{{"unit"}, Scalar::of(unit)},
                           {{"reciprocal"}, Scalar::of(1 / (high * unit - low * unit))}});
  }
}

} // namespace

Plan plan_primitive(Task const& task, primitive::Histogram const& histogram,
                    Device_limits const& limits)
{
  static constexpr Kernel_template starting{"start_counts", {&files::start_counts}};
  auto const& tuned = histogram_tuning(limits);
  auto const bins = histogram.bins();
  auto count =
      (histogram.has_tiles() ? plan_counting_by_tiles : plan_counting)(task, histogram, limits);
  count.arguments.push_back({{"bins"}, Argument::Index{bins}});
  // Rounded up, so that near sizes share a program.
  auto const room = power_of_two_above(std::max(bins + 1, tuned.counters));
  auto const copies = std::min(power_of_two_below(room / (bins + 1)), subgroup_size);
  count.constants.push_back(
      {"LOCAL_COUNTERS", room * size_of(Type::i32) <= limits.local_memory ? room : 0});
  count.arguments.push_back({{"copy_shift"}, exponent_of(copies)});
  visit_type(histogram.type, [&]<typename T>() {
    if constexpr (!Complex<T>)
      add_range(count, histogram.low.as<T>(), histogram.high.as<T>(), bins);
  });

  auto const all_bins = histogram.counts.shape.count();
  Kernel_plan start{&task, &starting, Type::i32, count.group_size,
                    ceil_div(all_bins, count.group_size)};
  start.arguments.push_back({{"bins"}, Argument::Index{all_bins}});
  start.stages = 0;
  start.constants.push_back({"ACCUMULATES", histogram.earlier != nullptr});
  if (histogram.earlier)
    start.arguments.push_back({{"earlier"}, Argument::Buffer{histogram.earlier, Type::i32, false}});

  Plan plan(std::move(start));
  plan.kernels.push_back(std::move(count));
  for (auto& kernel : plan.kernels)
    add_buffer(kernel, "counts", histogram.counts, true);
  return plan;
}

} // namespace vsip::impl::codegen
