// Launch shapes for the kernels that share out their elements by kernels/map/tiles.cl.
#pragma once

#include "codegen/primitives.hpp"

namespace vsip::impl::codegen
{

struct Tiling
{
  std::int64_t group_size;
  /// What an item should have in flight, to hide the memory's latency.
  std::int64_t bytes_per_item;
  /// For kernels with a cost for each group, whose groups loop over the tiles.
  std::int64_t groups_per_unit = 0;
};

inline constexpr Tuned<Tiling> map_tiling{
    .other = {256, 16},
    .nvidia = {256, 16},
    .knobs = {{{"map.group_size", &Tiling::group_size},
               {"map.bytes_per_item", &Tiling::bytes_per_item}}}};

/// The plan gets one group for each tile.
Kernel_plan plan_tiles(Task const&, Kernel_template const&, Type, Tiling const&,
                       Device_limits const&);
/// A few groups loop over all the `tiles`.
Kernel_plan plan_tile_loop(Task const&, Kernel_template const&, Type, Tiling const&,
                           Device_limits const&);

void add_buffer(Kernel_plan&, char const* name, Region const&, bool written);

} // namespace vsip::impl::codegen
