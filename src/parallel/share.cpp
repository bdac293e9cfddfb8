#include "parallel/share.hpp"

#include <boost/container_hash/hash.hpp>

#include <algorithm>

namespace vsip::impl
{

Dealing::Dealing(Ownership const& ownership, dimension_type of_block)
{
  if (!ownership.partition || of_block >= VSIP_MAX_DIMENSION)
    return;
  auto const& distribution = ownership.partition->distributions[of_block];
  auto const size = std::max<length_type>(1, ownership.block_sizes[of_block]);
  auto const subblocks = distribution.num_subblocks();
  ways = static_cast<std::int64_t>(subblocks);
  chunk = static_cast<std::int64_t>(distribution.distribution() == cyclic
                                        ? std::min(distribution.cyclic_contiguity(), size)
                                        : (size - 1) / subblocks + 1);
}

Block_dimensions followers(Ownership const& ownership, dimension_type of_view)
{
  Block_dimensions found;
  for (dimension_type p = 0; p != max_rank; ++p)
    if (ownership.to_block.parent[p].stride[of_view] != 0)
      found.push_back(p);
  return found;
}

length_type count_subblocks(Ownership const& ownership)
{
  return ownership.partition ? ownership.partition->subblocks : 1;
}

index_type subblock_holding(Ownership const& ownership, Full_point const& of_view)
{
  std::int64_t subblock = 0;
  for (dimension_type p = 0; p != max_rank; ++p)
  {
    Dealing const dealing(ownership, p);
    subblock = subblock * dealing.ways + dealing.turn_of(ownership.to_block.parent[p](of_view));
  }
  return static_cast<index_type>(subblock);
}

stride_type offset_of(Ownership const& ownership, Linear<max_rank> const& layout,
                      Full_point const& of_view)
{
  auto offset = layout.offset;
  for (dimension_type p = 0; p != max_rank; ++p)
    offset += layout.stride[p] * Dealing(ownership, p).local(ownership.to_block.parent[p](of_view));
  return offset;
}

std::size_t fingerprint(Ownership const& ownership)
{
  std::size_t hash = ownership.partition ? ownership.partition->fingerprint : 0;
  boost::hash_combine(hash, ownership.block_sizes);
  boost::hash_combine(hash, ownership.sizes());
  for (auto const& [offset, stride] : ownership.to_block.parent)
  {
    boost::hash_combine(hash, offset);
    boost::hash_combine(hash, stride);
  }
  return hash;
}

Share::Share(Ownership const& ownership, index_type subblock)
{
  if (subblock == no_subblock)
    return;
  auto rest = static_cast<std::int64_t>(subblock);
  for (dimension_type p = max_rank; p-- != 0;)
  {
    Dealing const dealing(ownership, p);
    if (dealing.ways == 1)
      continue;
    auto const turn = std::exchange(rest, rest / dealing.ways) % dealing.ways;
    auto const& [first, steps] = ownership.to_block.parent[p];
    auto const* const step = std::ranges::find_if(steps, [](auto each) { return each != 0; });
    if (step != steps.end())
      windows[static_cast<std::size_t>(step - steps.begin())].emplace_back(
          first, *step, dealing.chunk, dealing.ways, turn);
    else if (dealing.turn_of(first) != turn)
      return;
  }
  for (dimension_type d = 0; d != max_rank; ++d)
    indices[d] = Index_set(windows[d], static_cast<std::int64_t>(ownership.sizes()[d]));
}

Full_sizes Share::sizes() const
{
  Full_sizes sizes;
  std::ranges::transform(indices, sizes.begin(), &Index_set::count);
  return sizes;
}

Full_point Share::to_local(Full_point const& global) const
{
  Full_point local;
  std::ranges::transform(indices, global, local.begin(), &Index_set::rank);
  return local;
}

Full_point Share::to_global(Full_point const& local) const
{
  Full_point global;
  std::ranges::transform(indices, local, global.begin(), &Index_set::select);
  return global;
}

} // namespace vsip::impl
