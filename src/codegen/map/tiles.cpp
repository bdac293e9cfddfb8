#include "codegen/map/tiles.hpp"

namespace vsip::impl::codegen
{
namespace
{

/// Each load in flight takes a register.
bool has_many_loads(Stage const& stage) { return stage.loads.size() > 8; }

std::int64_t unroll_for(Task const& task, Tiling const& tiling)
{
  auto const& stage = task.stages.front();
  if (has_many_loads(stage) || stage.nodes.size() > 48)
    return 2;
  std::int64_t bytes = 0;
  for (auto const& load : stage.loads)
    bytes += load.storage && load.stride[stage.shape.rank - 1] != 0 ? size_of(load.type) : 0;
  if (bytes == 0 || stage.nodes.size() > 16)
    return 4;
  return std::clamp<std::int64_t>(power_of_two_below(tiling.bytes_per_item / bytes), 4, 16);
}

/// All of them, so that no branch in the arithmetic holds up a later element's loads.
std::uint64_t loads_to_fetch(Stage const& stage)
{
  std::uint64_t loads = 0;
  if (!has_many_loads(stage))
    for (std::size_t n = 0; n != stage.loads.size(); ++n)
      loads |= std::uint64_t{stage.loads[n].storage != nullptr} << n;
  return loads;
}

} // namespace

Kernel_plan plan_tiles(Task const& task, Kernel_template const& code, Type type,
                       Tiling const& tiling, Device_limits const& limits)
{
  auto const& shape = task.shape();
  auto const length = line_length(shape);
  auto const lines = line_count(shape);
  auto const group_size = group_size_up_to(tiling.group_size, limits);
  auto const unroll = unroll_for(task, tiling);
  bool const short_lines = shape.rank > 1 && length < subgroup_size * unroll;
  auto lanes = group_size;
  if (shape.rank > 1)
  {
    // Several tiles to a line keep the last, partial one from counting for much.
    lanes = short_lines ? std::min(power_of_two_above(length), subgroup_size)
                        : std::max(power_of_two_below(length / (4 * unroll)), subgroup_size);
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
  Kernel_plan plan{&task, &code, type, group_size,
                   tiles_per_line * ceil_div(lines, lines_per_tile)};
  plan.fetched_loads = loads_to_fetch(task.stages.front());
  plan.constants = {{"UNROLL", unroll}, {"SHORT_LINES", short_lines}};
  plan.arguments = {{{"length"}, Argument::Index{length}}, {{"lines"}, Argument::Index{lines}}};
  if (shape.rank > 1)
    plan.arguments.insert(plan.arguments.end(),
                          {{{"lane_shift"}, exponent_of(lanes)},
                           {{"tiles_per_line"}, Argument::Index{tiles_per_line}}});
  return plan;
}

Kernel_plan plan_tile_loop(Task const& task, Kernel_template const& code, Type type,
                           Tiling const& tiling, Device_limits const& limits)
{
  auto plan = plan_tiles(task, code, type, tiling, limits);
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

} // namespace vsip::impl::codegen
