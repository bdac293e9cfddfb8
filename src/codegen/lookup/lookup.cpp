// The primitives that take one element at a time, and so are launched like a map.

#include "codegen/map/tiles.hpp"

namespace vsip::impl::codegen
{

Plan plan_primitive(Task const& task, primitive::Gather const& gather, Device_limits const& limits)
{
  static constexpr Kernel_template code{"lookup", {&files::tiles, &files::gather, &files::lookup}};
  auto plan = plan_tiles(task, code, gather.type, map_tiling(limits), limits);
  add_buffer(plan, "source", gather.source, false);
  return plan;
}

Plan plan_primitive(Task const& task, primitive::Interpolation const& primitive,
                    Device_limits const& limits)
{
  static constexpr Kernel_template code{"lookup",
                                        {&files::tiles, &files::interpolation, &files::lookup}};
  auto const& first = task.stages.front();
  auto plan = plan_tiles(task, code, primitive.type, map_tiling(limits), limits);
  add_buffer(plan, "source", primitive.source, false);
  plan.constants.insert(plan.constants.end(),
                        {{"RADIUS", primitive.radius},
                         {"DOUBLE_PLACES", is_double(first.nodes[first.feed.value()].type)}});
  plan.arguments.insert(plan.arguments.end(), {{{"samples"}, Argument::Index{primitive.length}},
                                               {{"step"}, Argument::Index{primitive.stride}}});
  return plan;
}

Plan plan_primitive(Task const& task, primitive::Bilinear const& primitive,
                    Device_limits const& limits)
{
  static constexpr Kernel_template code{
      "lookup", {&files::tiles, &files::border, &files::bilinear, &files::lookup}};
  auto const& [source, shape] = primitive.source;
  auto plan = plan_tiles(task, code, primitive.type, map_tiling(limits), limits);
  add_buffer(plan, "source", primitive.source, false);
  plan.constants.insert(plan.constants.end(),
                        {{"BORDER", static_cast<std::int64_t>(primitive.border)},
                         {"FARTHEST", primitive::Bilinear::farthest}});
  plan.arguments.insert(plan.arguments.end(),
                        {{{"origin"}, Argument::Index{source.offset}, &source.offset},
                         {{"source_rows"}, Argument::Index{shape.size[0]}},
                         {{"source_columns"}, Argument::Index{shape.size[1]}},
                         {{"row_step"}, Argument::Index{source.stride[0]}},
                         {{"column_step"}, Argument::Index{source.stride[1]}}});
  return plan;
}

Plan plan_primitive(Task const& task, primitive::Random const& random, Device_limits const& limits)
{
  static constexpr Kernel_template code{"lookup", {&files::tiles, &files::random, &files::lookup}};
  auto plan = plan_tiles(task, code, random.type, map_tiling(limits), limits);
  auto const draws = draws_per_value(random.deviate, is_complex(random.type));
  plan.constants.insert(plan.constants.end(), {{"NORMAL", random.deviate == Deviate::normal},
                                               {"INTEGER", random.deviate == Deviate::integer},
                                               {"COMPLEX", is_complex(random.type)},
                                               {"DOUBLE", is_double(random.type)},
                                               {"DRAWS", static_cast<std::int64_t>(draws)}});
  plan.arguments.insert(
      plan.arguments.end(),
      {{{"seed"}, Scalar::of(random.sequence.seed), &random.sequence.seed},
       {{"increment"}, Scalar::of(random.sequence.increment), &random.sequence.increment},
       {{"drawn"}, Scalar::of(random.drawn), &random.drawn},
       {{"lowest"}, Scalar::of(random.range.first), &random.range.first},
       {{"choices"}, Scalar::of(random.range.count), &random.range.count}});
  return plan;
}

Plan plan_primitive(Task const& task, primitive::Scatter const& scatter,
                    Device_limits const& limits)
{
  static constexpr Kernel_template code{"scatter", {&files::tiles, &files::scatter}};
  auto plan = plan_tiles(task, code, scatter.type, map_tiling(limits), limits);
  add_buffer(plan, "target", scatter.target, true);
  return plan;
}

} // namespace vsip::impl::codegen
