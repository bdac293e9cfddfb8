// What one subblock holds of a view, and where it keeps it.
#pragma once

#include "parallel/index_set.hpp"
#include "parallel/partition.hpp"

#include <vsip/impl/parallel/ownership.hpp>

namespace vsip::impl
{

/// One dimension of a block, dealt out in chunks. A block distribution goes round just once.
struct Dealing
{
  Dealing(Ownership const&, dimension_type of_block);

  std::int64_t turn_of(std::int64_t index) const { return index / chunk % ways; }
  /// The index in the subblock that holds it.
  std::int64_t local(std::int64_t index) const
  {
    return index / (chunk * ways) * chunk + index % chunk;
  }

  std::int64_t ways = 1;
  std::int64_t chunk = 1;
};

using Block_dimensions = boost::container::static_vector<dimension_type, max_rank>;

/// Those that follow a dimension of the view: two for a diagonal, and none for a broadcast.
Block_dimensions followers(Ownership const&, dimension_type of_view);

length_type count_subblocks(Ownership const&);
index_type subblock_holding(Ownership const&, Full_point const& of_view);
/// In the storage of the subblock that holds it, which has that layout.
stride_type offset_of(Ownership const&, Linear<max_rank> const& layout, Full_point const& of_view);
/// Equal on all processors.
std::size_t fingerprint(Ownership const&);

inline Linear<max_rank> row_major(Full_sizes const& sizes)
{
  Linear<max_rank> layout;
  length_type step = 1;
  for (dimension_type d = max_rank; d-- != 0; step *= sizes[d])
    layout.stride[d] = static_cast<stride_type>(step);
  return layout;
}

struct Share
{
  /// That of no_subblock is empty.
  Share(Ownership const&, index_type subblock);

  Full_sizes sizes() const;
  bool is_empty() const { return count_of(sizes()) == 0; }
  Full_point to_local(Full_point const& global) const;
  Full_point to_global(Full_point const& local) const;

  std::array<Windows, max_rank> windows;
  std::array<Index_set, max_rank> indices;
};

} // namespace vsip::impl
