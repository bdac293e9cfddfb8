// Each work-group reduces its share of the tiles, and the host or one more group folds their
// results.

#include "codegen/map/tiles.hpp"
#include "ir/numerics/accumulator.hpp"

namespace vsip::impl::codegen
{
namespace
{

constexpr Tuned<Tiling> reduce_tiling{
    .other = {256, 16, 8},
    .nvidia = {1024, 64, 1},
    .knobs = {{{"reduce.group_size", &Tiling::group_size},
               {"reduce.bytes_per_item", &Tiling::bytes_per_item},
               {"reduce.groups_per_unit", &Tiling::groups_per_unit}}}};

} // namespace

Plan plan_primitive(Task const& task, primitive::Reduce const& reduce, Device_limits const& limits)
{
  static constexpr Kernel_template code{
      "reduce", {&files::tiles, &files::partial, &files::pairwise, &files::reduce}};
  // Each item leaves two values in local memory, or a value and a position.
  auto tiling = reduce_tiling(limits);
  auto const partial_bytes = 2 * std::max(size_of(reduce.type), size_of(Type::i64));
  tiling.group_size = std::min(tiling.group_size, limits.local_memory / partial_bytes);
  auto plan = plan_tile_loop(task, code, reduce.type, tiling, limits);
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
  whole.kernels.push_back(plan);
  if (auto const& output = reduce.output; output.storage)
  {
    static constexpr Kernel_template last{"fold_partials",
                                          {&files::partial, &files::fold_partials}};
    auto& folding = whole.kernels.emplace_back(
        Kernel_plan{&task, &last, reduce.type, std::min<std::int64_t>(plan.group_size, 256), 1,
                    plan.constants});
    folding.stages = 0;
    folding.arguments = {{{"partials"}, partials},
                         {{"partial_slots"}, Argument::Index{slots}},
                         {{"groups"}, Argument::Index{plan.groups}},
                         {{"output_offset"}, Argument::Index{output.offset}, &output.offset}};
    add_buffer(folding, "output", {output, vector_shape(1)}, true);
  }
  return whole;
}

} // namespace vsip::impl::codegen
