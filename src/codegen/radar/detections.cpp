// Launch shapes for kernels/radar/ranking.cl and clustering.cl.

#include "codegen/map/tiles.hpp"

namespace vsip::impl::codegen
{
namespace
{

/// The lists are short, and small groups spread them over more compute units.
Kernel_plan plan_items(Task const& task, Kernel_template const& code, Type type, std::int64_t items,
                       Device_limits const& limits)
{
  auto const group_size = group_size_up_to(2 * subgroup_size, limits);
  return {&task, &code, type, group_size, ceil_div(items, group_size)};
}

} // namespace

Plan plan_primitive(Task const& task, primitive::Ranking const& ranking,
                    Device_limits const& limits)
{
  static constexpr Kernel_template code{"ranking", {&files::ranking}};
  auto const outputs = task.shape().count();
  auto plan = plan_items(task, code, ranking.type, std::max(ranking.room, outputs), limits);
  plan.stages = 0b10;
  // A cell's number is as large as its map.
  plan.wide_index = true;
  plan.constants = {{"DOUBLE", is_double(ranking.type)},
                    {"ENTRY_SIZE", primitive::Cfar::List::entry_size}};
  plan.arguments = {{{"hits"}, Argument::Buffer{ranking.hits, Type::i64, false}},
                    {{"found"}, Argument::Buffer{ranking.found, Type::u64, true}},
                    {{"room"}, Argument::Index{ranking.room}},
                    {{"outputs"}, Argument::Index{outputs}},
                    {{"unused_cell"}, Argument::Index{ranking.unused_cell}}};
  return plan;
}

char const* refusal_of(Task const& task, primitive::Clustering const&, Device_limits const&)
{
  constexpr std::int64_t most_points = 1 << 16;
  return task.shape().count() <= most_points ? nullptr
                                             : "it has too many points to compare every pair";
}

Plan plan_primitive(Task const& task, primitive::Clustering const& clustering,
                    Device_limits const& limits)
{
  static constexpr Kernel_template code{"clustering", {&files::clustering}};
  auto const& [points, shape] = clustering.points;
  auto const count = shape.size[0];
  Plan plan;
  auto kernel = plan_items(task, code, clustering.type, count, limits);
  add_buffer(kernel, "points", clustering.points, false);
  kernel.arguments.insert(
      kernel.arguments.end(),
      {{{"origin"}, Argument::Index{points.offset}, &points.offset},
       {{"point_step"}, Argument::Index{points.stride[0]}},
       {{"coordinate_step"}, Argument::Index{points.stride[1]}},
       {{"count"}, Argument::Index{count}},
       {{"coordinates"}, Argument::Index{shape.size[1]}},
       {{"square_radius"}, clustering.square_radius, clustering.square_radius.bytes},
       {{"least_points"}, Argument::Index{std::min(clustering.least_points, count + 1)}},
       {{"is_core"}, plan.add_scratch(Type::i32, count)},
       {{"parents"}, plan.add_scratch(Type::i32, count)},
       {{"roots"}, plan.add_scratch(Type::i32, count)}});
  constexpr int steps = 4;
  for (int step = 0; step != steps; ++step)
  {
    kernel.constants = {{"STEP", step}};
    kernel.stages = step == steps - 1 ? 0b10 : 0;
    plan.kernels.push_back(kernel);
  }
  return plan;
}

} // namespace vsip::impl::codegen
