// A task with no primitive.

#include "codegen/map/sliding_map.hpp"
#include "codegen/map/tiles.hpp"
#include "codegen/map/transpose.hpp"

namespace vsip::impl::codegen
{

Plan plan_map(Task const& task, Device_limits const& limits)
{
  static constexpr Kernel_template code{"map", {&files::tiles, &files::map}};
  if (auto transposing = plan_transposing_map(task, limits))
    return std::move(*transposing);
  if (auto sliding = plan_sliding_map(task, limits))
    return std::move(*sliding);
  return plan_tiles(task, code, Type::i32, map_tiling(limits), limits);
}

} // namespace vsip::impl::codegen
