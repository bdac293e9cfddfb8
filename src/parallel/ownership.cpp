// What <vsip/parallel.hpp> asks about subblocks, patches and indices.

#include "parallel/share.hpp"

#include <algorithm>
#include <limits>

namespace vsip::impl
{
namespace
{

Share checked_share(char const* call, Ownership const& ownership, index_type subblock)
{
  // Index arithmetic is signed, and needs room for a block's size times its subblocks.
  auto const most =
      length_type{std::numeric_limits<std::int64_t>::max()} / 4 / count_subblocks(ownership);
  if (ownership.partition && std::ranges::max(ownership.block_sizes) > most)
    throw std::bad_array_new_length();
  if (subblock != no_subblock)
    require_among(call, "subblock", subblock, count_subblocks(ownership));
  return {ownership, subblock};
}

void require_within(char const* call, Full_point const& point, Full_sizes const& sizes)
{
  for (dimension_type d = 0; d != max_rank; ++d)
    if (point[d] >= sizes[d])
      reject_index(call, d, point[d], sizes[d]);
}

/// Patches are numbered in row-major order.
Full_sizes patch_grid(Share const& share)
{
  Full_sizes grid;
  std::ranges::transform(share.indices, grid.begin(), &Index_set::count_runs);
  return grid;
}

} // namespace

index_type own_subblock(Ownership const& ownership)
{
  return ownership.partition ? ownership.partition->subblock_of(local_processor()) : 0;
}

Full_sizes part_sizes(char const* call, Ownership const& ownership, index_type subblock)
{
  return checked_share(call, ownership, subblock).sizes();
}

length_type count_patches(char const* call, Ownership const& ownership, index_type subblock)
{
  return count_of(patch_grid(checked_share(call, ownership, subblock)));
}

Patch find_patch(char const* call, Ownership const& ownership, index_type subblock,
                 index_type number)
{
  auto const share = checked_share(call, ownership, subblock);
  if (number == 0 && share.is_empty())
    return {.sizes = share.sizes()};
  auto const grid = patch_grid(share);
  require_among(call, "patch", number, count_of(grid));

  Patch patch;
  auto const runs = nth_point(grid, number);
  for (dimension_type d = 0; d != max_rank; ++d)
  {
    auto const run = share.indices[d].run(static_cast<std::int64_t>(runs[d]));
    patch.global[d] = static_cast<index_type>(run.first);
    patch.sizes[d] = static_cast<length_type>(run.count);
  }
  patch.local = share.to_local(patch.global);
  return patch;
}

Whereabouts locate(char const* call, Ownership const& ownership, Full_point const& global)
{
  require_within(call, global, ownership.sizes());
  auto const subblock = subblock_holding(ownership, global);
  Share const share(ownership, subblock);
  Full_point runs;
  std::ranges::transform(share.indices, global, runs.begin(), &Index_set::run_of);
  auto const grid = patch_grid(share);
  index_type patch = 0;
  for (dimension_type d = 0; d != max_rank; ++d)
    patch = patch * grid[d] + runs[d];
  return {subblock, patch, share.to_local(global)};
}

index_type local_index(char const* call, Ownership const& ownership, dimension_type d,
                       index_type global)
{
  Full_point point{};
  point[d] = global;
  return locate(call, ownership, point).local[d];
}

Full_point global_point(char const* call, Ownership const& ownership, index_type subblock,
                        Full_point const& local)
{
  auto const share = checked_share(call, ownership, subblock);
  require_within(call, local, share.sizes());
  return share.to_global(local);
}

index_type global_index(char const* call, Ownership const& ownership, index_type subblock,
                        dimension_type d, index_type local)
{
  auto const share = checked_share(call, ownership, subblock);
  if (auto const size = share.sizes()[d]; local >= size)
    reject_index(call, d, local, size);
  return static_cast<index_type>(share.indices[d].select(static_cast<std::int64_t>(local)));
}

} // namespace vsip::impl
