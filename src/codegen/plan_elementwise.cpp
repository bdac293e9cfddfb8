// Launch shapes for the kernels that share out their elements by kernels/tiles.cl.

#include "codegen/cores.hpp"
#include "core/accumulator.hpp"
#include "core/arrange.hpp"
#include "core/types.hpp"

#include <bit>

namespace vsip::impl::codegen
{
namespace
{

/// Enough groups on each compute unit to hide the memory's latency.
constexpr std::int64_t groups_per_unit = 8;

/// Loads in flight hide the memory's latency, but each takes a register.
std::int64_t unroll_for(Pass const& pass)
{
  return pass.loads.size() > 8 || pass.nodes.size() > 48 ? 2 : 4;
}

/// See kernels/tiles.cl. The plan gets one group for each tile.
Kernel_plan plan_tiles(Task const& task, Skeleton const& skeleton, Type type,
                       Device_limits const& limits)
{
  auto const& shape = task.shape();
  auto const length = line_length(shape);
  auto const group_size = group_size_up_to(256, limits);
  auto unroll = unroll_for(task.passes.front());
  auto lanes = group_size;
  if (shape.rank > 1)
  {
    // Short lines share a group. So do those that an operand lies across: a square tile lets the
    // cache serve its strided accesses.
    bool across = false;
    for_each_operand(
        task, [&](Operand const& operand) { across |= lies_across_lines(operand, shape.rank); });
    if (length < 32 * unroll)
      unroll = 1;
    auto const wanted = std::bit_ceil(static_cast<std::uint64_t>(ceil_div(length, unroll)));
    lanes = std::min(static_cast<std::int64_t>(wanted), group_size);
    if (across && line_count(shape) >= 16)
      lanes = std::min<std::int64_t>(lanes, 16);
  }

  auto const tiles_per_line = ceil_div(length, lanes * unroll);
  Kernel_plan plan{&task, &skeleton, type, group_size,
                   tiles_per_line * ceil_div(line_count(shape), group_size / lanes)};
  plan.constants.push_back({"UNROLL", unroll});
  plan.arguments.push_back({{"length"}, Argument::Index{length}});
  plan.arguments.push_back({{"lines"}, Argument::Index{line_count(shape)}});
  if (shape.rank > 1)
  {
    plan.arguments.push_back(
        {{"lane_shift"}, Argument::Index{std::countr_zero(static_cast<std::uint64_t>(lanes))}});
    plan.arguments.push_back({{"tiles_per_line"}, Argument::Index{tiles_per_line}});
  }
  return plan;
}

/// For kernels with a cost for each group: a few groups loop over all the `tiles`.
Kernel_plan plan_tile_loop(Task const& task, Skeleton const& skeleton, Type type,
                           Device_limits const& limits)
{
  auto plan = plan_tiles(task, skeleton, type, limits);
  plan.arguments.push_back({{"tiles"}, Argument::Index{plan.groups}});
  plan.groups = std::min(plan.groups, limits.compute_units * groups_per_unit);
  return plan;
}

void add_buffer(Kernel_plan& plan, char const* name, Region const& region, bool written)
{
  plan.arguments.push_back(
      {{name}, Argument::Buffer{region.operand.storage, region.operand.type, written}});
  plan.wide_index |= needs_wide_index(region);
}

} // namespace

Plan plan_map(Task const& task, Device_limits const& limits)
{
  static constexpr Skeleton skeleton{"map", {&files::tiles, &files::map}};
  return plan_tiles(task, skeleton, Type::i32, limits);
}

Plan plan_core(Task const& task, Reduce_core const& reduce, Device_limits const& limits)
{
  static constexpr Skeleton skeleton{"reduce", {&files::tiles, &files::partial, &files::reduce}};
  auto plan = plan_tile_loop(task, skeleton, reduce.type, limits);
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
  auto plan = plan_tiles(task, skeleton, gather.type, limits);
  add_buffer(plan, "source", gather.source, false);
  return plan;
}

Plan plan_core(Task const& task, Random_core const& random, Device_limits const& limits)
{
  static constexpr Skeleton skeleton{"lookup", {&files::tiles, &files::random, &files::lookup}};
  auto plan = plan_tiles(task, skeleton, random.type, limits);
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
  auto plan = plan_tiles(task, skeleton, scatter.type, limits);
  add_buffer(plan, "target", scatter.target, true);
  return plan;
}

Plan plan_core(Task const& task, Histogram_core const& histogram, Device_limits const& limits)
{
  static constexpr Skeleton skeleton{"histogram", {&files::tiles, &files::histogram}};
  auto plan = plan_tile_loop(task, skeleton, histogram.type, limits);
  auto const bins = histogram.counts.shape.count();
  // Rounded up, so that near sizes share a program.
  auto const room = static_cast<std::int64_t>(std::bit_ceil(std::max<std::uint64_t>(bins, 512)));
  plan.constants.push_back(
      {"LOCAL_BINS", room * size_of(Type::i32) <= limits.local_memory ? room : 0});
  plan.arguments.push_back({{"bins"}, Argument::Index{bins}});
  add_buffer(plan, "counts", histogram.counts, true);
  return plan;
}

} // namespace vsip::impl::codegen
