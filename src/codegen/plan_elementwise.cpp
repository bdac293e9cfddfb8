// Launch shapes for kernels/map.cl and kernels/reduce.cl.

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
constexpr std::int64_t reduce_groups_per_unit = 8;

/// Loads in flight hide the memory's latency, but each takes a register.
std::int64_t unroll_for(Pass const& pass)
{
  return pass.loads.size() > 8 || pass.nodes.size() > 48 ? 2 : 4;
}

/// See kernels/tiles.cl. The plan gets one group for each tile.
Kernel_plan plan_tiles(Task const& task, Skeleton skeleton, Type type, Device_limits const& limits)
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
  Kernel_plan plan{&task, skeleton, type, group_size,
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

} // namespace

Kernel_plan plan_map(Task const& task, Device_limits const& limits)
{
  return plan_tiles(task, Skeleton::map, Type::f32, limits);
}

Kernel_plan plan_reduce(Task const& task, Reduce_core const& reduce, Device_limits const& limits)
{
  auto plan = plan_tiles(task, Skeleton::reduce, reduce.type, limits);
  auto const tiles = plan.groups;
  plan.groups = std::min(tiles, limits.compute_units * reduce_groups_per_unit);
  plan.constants.insert(plan.constants.end(), {{"EXTREMUM", is_extremum(reduce.kind)},
                                               {"MAXIMUM", reduce.kind == Reduction::maximum},
                                               {"ALL", reduce.kind == Reduction::all},
                                               {"ANY", reduce.kind == Reduction::any},
                                               {"COMPENSATED", is_inexact(reduce.type)}});
  plan.arguments.insert(plan.arguments.end(),
                        {{{"tiles"}, Argument::Index{tiles}},
                         {{"partials"}, Argument::Buffer{Supplied::partials, Type::i64, true}},
                         {{"partial_slots"}, Argument::Index{partial_slots(plan.groups)}}});
  return plan;
}

} // namespace vsip::impl::codegen
