// Launch shapes for the kernels that share out their elements by kernels/tiles.cl.

#include "codegen/cores.hpp"
#include "codegen/plan_sliding.hpp"
#include "codegen/plan_transpose.hpp"
#include "core/accumulator.hpp"
#include "core/arrange.hpp"
#include "core/binning.hpp"
#include "core/types.hpp"

#include <algorithm>

namespace vsip::impl::codegen
{
namespace
{

struct Tiling
{
  std::int64_t group_size;
  /// What an item should have in flight, to hide the memory's latency.
  std::int64_t bytes_per_item;
  /// For kernels with a cost for each group, whose groups loop over the tiles.
  std::int64_t groups_per_unit = 0;
};

struct Elementwise_tuning
{
  Tiling map;
  Tiling reduce;
  Tiling histogram;
  /// At most so many counters in a group, when it has several for each bin.
  std::int64_t counters;
};

constexpr Tuned<Elementwise_tuning> elementwise_tuning{
    .other = {.map = {256, 16},
              .reduce = {256, 16, 8},
              .histogram = {256, 16, 8},
              .counters = 1024},
    .nvidia = {
        .map = {256, 16}, .reduce = {1024, 64, 1}, .histogram = {1024, 64, 1}, .counters = 2048}};

/// Each load in flight takes a register.
bool has_many_loads(Pass const& pass) { return pass.loads.size() > 8; }

std::int64_t unroll_for(Task const& task, Tiling const& tiling)
{
  auto const& pass = task.passes.front();
  if (has_many_loads(pass) || pass.nodes.size() > 48)
    return 2;
  std::int64_t bytes = 0;
  for (auto const& load : pass.loads)
    bytes += load.storage && load.stride[pass.shape.rank - 1] != 0 ? size_of(load.type) : 0;
  if (bytes == 0 || pass.nodes.size() > 16)
    return 4;
  return std::clamp<std::int64_t>(power_of_two_below(tiling.bytes_per_item / bytes), 4, 16);
}

/// All of them, so that no branch in the arithmetic holds up a later element's loads.
std::uint64_t loads_to_fetch(Pass const& pass)
{
  std::uint64_t loads = 0;
  if (!has_many_loads(pass))
    for (std::size_t n = 0; n != pass.loads.size(); ++n)
      loads |= std::uint64_t{pass.loads[n].storage != nullptr} << n;
  return loads;
}

/// See kernels/tiles.cl. The plan gets one group for each tile.
Kernel_plan plan_tiles(Task const& task, Skeleton const& skeleton, Type type, Tiling const& tiling,
                       Device_limits const& limits)
{
  auto const& shape = task.shape();
  auto const length = line_length(shape);
  auto const lines = line_count(shape);
  auto const group_size = group_size_up_to(tiling.group_size, limits);
  auto const unroll = unroll_for(task, tiling);
  bool const short_lines = shape.rank > 1 && length < team_size * unroll;
  auto lanes = group_size;
  if (shape.rank > 1)
  {
    // Several tiles to a line keep the last, partial one from counting for much.
    lanes = short_lines ? std::min(power_of_two_above(length), team_size)
                        : std::max(power_of_two_below(length / (4 * unroll)), team_size);
    // A square tile lets the cache serve an operand that lies across the lines.
    bool across = false;
    for_each_operand(
        task, [&](Operand const& operand) { across |= lies_across_lines(operand, shape.rank); });
    if (across)
      lanes = std::min(lanes, std::max<std::int64_t>(group_size / power_of_two_above(lines), 16));
    lanes = std::min(lanes, group_size);
  }

  auto const tiles_per_line = ceil_div(length, lanes * (short_lines ? 1 : unroll));
  auto const lines_per_tile = group_size / lanes * (short_lines ? unroll : 1);
  Kernel_plan plan{&task, &skeleton, type, group_size,
                   tiles_per_line * ceil_div(lines, lines_per_tile)};
  plan.fetched_loads = loads_to_fetch(task.passes.front());
  plan.constants = {{"UNROLL", unroll}, {"SHORT_LINES", short_lines}};
  plan.arguments = {{{"length"}, Argument::Index{length}}, {{"lines"}, Argument::Index{lines}}};
  if (shape.rank > 1)
    plan.arguments.insert(plan.arguments.end(),
                          {{{"lane_shift"}, exponent_of(lanes)},
                           {{"tiles_per_line"}, Argument::Index{tiles_per_line}}});
  return plan;
}

/// A few groups loop over all the `tiles`.
Kernel_plan plan_tile_loop(Task const& task, Skeleton const& skeleton, Type type,
                           Tiling const& tiling, Device_limits const& limits)
{
  auto plan = plan_tiles(task, skeleton, type, tiling, limits);
  plan.arguments.push_back({{"tiles"}, Argument::Index{plan.groups}});
  plan.groups = std::min(plan.groups, limits.compute_units * tiling.groups_per_unit);
  return plan;
}

void add_buffer(Kernel_plan& plan, char const* name, Region const& region, bool written)
{
  plan.arguments.push_back(
      {{name}, Argument::Buffer{region.operand.storage, region.operand.type, written}});
  plan.wide_index |= needs_wide_index(region);
}

/// A kernel that counts all the task's values together.
Kernel_plan plan_counting(Task const& task, Histogram_core const& histogram,
                          Device_limits const& limits)
{
  static constexpr Skeleton skeleton{
      "histogram", {&files::tiles, &files::bins, &files::counters, &files::histogram}};
  return plan_tile_loop(task, skeleton, histogram.type, elementwise_tuning(limits).histogram,
                        limits);
}

Kernel_plan plan_counting_by_tiles(Task const& task, Histogram_core const& histogram,
                                   Device_limits const& limits)
{
  static constexpr Skeleton skeleton{"tile_histogram",
                                     {&files::bins, &files::counters, &files::tile_histogram}};
  // Enough groups to fill the device, if each item then has several values to repay its counters.
  constexpr std::int64_t groups_per_unit = 8;
  constexpr std::int64_t values_per_item = 8;
  auto const& size = task.shape().size;
  auto const& tiles = histogram.counts.shape.size;
  auto const count = tiles[0] * tiles[1];
  auto const group_size = group_size_up_to(elementwise_tuning(limits).map.group_size, limits);
  auto const parts = std::min(ceil_div(groups_per_unit * limits.compute_units, count),
                              ceil_div(task.shape().count() / count, values_per_item * group_size));
  Kernel_plan plan{&task, &skeleton, histogram.type, group_size, count * parts};
  plan.arguments = {{{"rows"}, Argument::Index{size[0]}},
                    {{"columns"}, Argument::Index{size[1]}},
                    {{"tiles_down"}, Argument::Index{tiles[0]}},
                    {{"tiles_across"}, Argument::Index{tiles[1]}},
                    {{"parts"}, Argument::Index{parts}}};
  return plan;
}

/// See kernels/bins.cl.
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

Plan plan_map(Task const& task, Device_limits const& limits)
{
  static constexpr Skeleton skeleton{"map", {&files::tiles, &files::map}};
  if (auto transposing = plan_transposing_map(task, limits))
    return std::move(*transposing);
  if (auto sliding = plan_sliding_map(task, limits))
    return std::move(*sliding);
  return plan_tiles(task, skeleton, Type::i32, elementwise_tuning(limits).map, limits);
}

Plan plan_core(Task const& task, Reduce_core const& reduce, Device_limits const& limits)
{
  static constexpr Skeleton skeleton{
      "reduce", {&files::tiles, &files::partial, &files::pairwise, &files::reduce}};
  // Each item leaves two values in local memory, or a value and a position.
  auto tiling = elementwise_tuning(limits).reduce;
  auto const partial_bytes = 2 * std::max(size_of(reduce.type), size_of(Type::i64));
  tiling.group_size = std::min(tiling.group_size, limits.local_memory / partial_bytes);
  auto plan = plan_tile_loop(task, skeleton, reduce.type, tiling, limits);
  plan.constants.insert(plan.constants.end(), {{"EXTREMUM", is_extremum(reduce.kind)},
                                               {"MAXIMUM", reduce.kind == Reduction::maximum},
                                               {"ALL", reduce.kind == Reduction::all},
                                               {"ANY", reduce.kind == Reduction::any},
                                               {"COMPENSATED", is_inexact(reduce.type)}});
  Plan whole;
  auto const slots = partial_slots(plan.groups);
  auto const partials =
      whole.add_scratch(Type::i64, slots + ceil_div(slots * size_of(reduce.type), 8));
  plan.arguments.insert(plan.arguments.end(),
                        {{{"partials"}, partials}, {{"partial_slots"}, Argument::Index{slots}}});
  whole.kernels.push_back(std::move(plan));
  return whole;
}

Plan plan_core(Task const& task, Gather_core const& gather, Device_limits const& limits)
{
  static constexpr Skeleton skeleton{"lookup", {&files::tiles, &files::gather, &files::lookup}};
  auto plan = plan_tiles(task, skeleton, gather.type, elementwise_tuning(limits).map, limits);
  add_buffer(plan, "source", gather.source, false);
  return plan;
}

Plan plan_core(Task const& task, Interpolation_core const& core, Device_limits const& limits)
{
  static constexpr Skeleton skeleton{"lookup",
                                     {&files::tiles, &files::interpolation, &files::lookup}};
  auto const& first = task.passes.front();
  auto plan = plan_tiles(task, skeleton, core.type, elementwise_tuning(limits).map, limits);
  add_buffer(plan, "source", core.source, false);
  plan.constants.insert(plan.constants.end(),
                        {{"RADIUS", core.radius},
                         {"DOUBLE_PLACES", is_double(first.nodes[first.feed.value()].type)}});
  plan.arguments.insert(plan.arguments.end(), {{{"samples"}, Argument::Index{core.length}},
                                               {{"step"}, Argument::Index{core.stride}}});
  return plan;
}

Plan plan_core(Task const& task, Bilinear_core const& core, Device_limits const& limits)
{
  static constexpr Skeleton skeleton{
      "lookup", {&files::tiles, &files::border, &files::bilinear, &files::lookup}};
  auto const& [source, shape] = core.source;
  auto plan = plan_tiles(task, skeleton, core.type, elementwise_tuning(limits).map, limits);
  add_buffer(plan, "source", core.source, false);
  plan.constants.insert(plan.constants.end(), {{"BORDER", static_cast<std::int64_t>(core.border)},
                                               {"FARTHEST", Bilinear_core::farthest}});
  plan.arguments.insert(plan.arguments.end(),
                        {{{"origin"}, Argument::Index{source.offset}},
                         {{"source_rows"}, Argument::Index{shape.size[0]}},
                         {{"source_columns"}, Argument::Index{shape.size[1]}},
                         {{"row_step"}, Argument::Index{source.stride[0]}},
                         {{"column_step"}, Argument::Index{source.stride[1]}}});
  return plan;
}

Plan plan_core(Task const& task, Random_core const& random, Device_limits const& limits)
{
  static constexpr Skeleton skeleton{"lookup", {&files::tiles, &files::random, &files::lookup}};
  auto plan = plan_tiles(task, skeleton, random.type, elementwise_tuning(limits).map, limits);
  auto const draws = draws_per_value(random.deviate, is_complex(random.type));
  plan.constants.insert(plan.constants.end(), {{"NORMAL", random.deviate == Deviate::normal},
                                               {"COMPLEX", is_complex(random.type)},
                                               {"DOUBLE", is_double(random.type)},
                                               {"DRAWS", static_cast<std::int64_t>(draws)}});
  plan.arguments.insert(plan.arguments.end(),
                        {{{"seed"}, Scalar::of(random.sequence.seed)},
                         {{"increment"}, Scalar::of(random.sequence.increment)},
                         {{"drawn"}, Scalar::of(random.drawn)}});
  return plan;
}

Plan plan_core(Task const& task, Scatter_core const& scatter, Device_limits const& limits)
{
  static constexpr Skeleton skeleton{"scatter", {&files::tiles, &files::scatter}};
  auto plan = plan_tiles(task, skeleton, scatter.type, elementwise_tuning(limits).map, limits);
  add_buffer(plan, "target", scatter.target, true);
  return plan;
}

Plan plan_core(Task const& task, Histogram_core const& histogram, Device_limits const& limits)
{
  static constexpr Skeleton starting{"start_counts", {&files::start_counts}};
  auto const& tuned = elementwise_tuning(limits);
  auto const bins = histogram.bins();
  auto count =
      (histogram.has_tiles() ? plan_counting_by_tiles : plan_counting)(task, histogram, limits);
  count.arguments.push_back({{"bins"}, Argument::Index{bins}});
  // Rounded up, so that near sizes share a program.
  auto const room = power_of_two_above(std::max(bins + 1, tuned.counters));
  auto const copies = std::min(power_of_two_below(room / (bins + 1)), team_size);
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
  start.passes = 0;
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
