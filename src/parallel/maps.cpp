// The member functions of <vsip/map.hpp>.

#include "parallel/partition.hpp"

#include <vsip/map.hpp>

#include <fmt/format.h>

namespace vsip
{
namespace
{

using Holders = std::span<processor_type const>;

impl::Processor_set as_vector(Holders processors)
{
  Vector<processor_type> result(processors.size());
  for (index_type i = 0; i != processors.size(); ++i)
    result.put(i, processors[i]);
  return result;
}

Holders local_holders(char const* call, index_type subblock)
{
  if (subblock == no_subblock)
    return {};
  impl::require_among(call, "subblock", subblock, 1);
  return std::span(impl::all_processors()).subspan(local_processor_index(), 1);
}

Holders holders(char const* call, impl::Partition const& partition, index_type subblock)
{
  if (subblock == no_subblock)
    return {};
  impl::require_among(call, "subblock", subblock, partition.subblocks);
  return partition.holders(subblock);
}

processor_type const* end_of(Holders processors) { return std::to_address(processors.end()); }

} // namespace

impl::Processor_set processor_set() { return as_vector(impl::all_processors()); }

impl::Processor_set Local_map::processor_set() const
{
  return as_vector(local_holders("processor_set", 0));
}

Local_map::processor_iterator Local_map::processor_begin(index_type subblock) const
{
  return local_holders("processor_begin", subblock).data();
}

Local_map::processor_iterator Local_map::processor_end(index_type subblock) const
{
  return end_of(local_holders("processor_end", subblock));
}

namespace impl
{

Distribution::Distribution(distribution_type kind, length_type subblocks, length_type contiguity)
  : kind_(kind), subblocks_(subblocks), contiguity_(contiguity)
{
  if (kind == whole && subblocks != 1)
    reject("Whole_dist", fmt::format("it has one subblock, not {}.", subblocks));
  if (subblocks == 0)
    reject(kind == cyclic ? "Cyclic_dist" : "Block_dist", "it needs at least one subblock.");
  if (kind == cyclic && contiguity == 0)
    reject("Cyclic_dist", "the contiguity must be at least 1.");
}

Distribution Distributed_map::along(dimension_type d) const
{
  require_among("Map", "dimension", d, VSIP_MAX_DIMENSION);
  return partition_->distributions[d];
}

length_type Distributed_map::num_subblocks(dimension_type d) const
{
  auto const count = along(d).num_subblocks();
  return partition_->is_replicated ? num_subblocks() : count;
}

length_type Distributed_map::num_subblocks() const
{
  return partition_->is_replicated && subblock() == no_subblock ? 0 : partition_->subblocks;
}

length_type Distributed_map::num_processors() const { return partition_->members.size(); }

Processor_set Distributed_map::processor_set() const { return as_vector(partition_->members); }

index_type Distributed_map::subblock(processor_type processor) const
{
  return partition_->subblock_of(processor);
}

Distributed_map::processor_iterator Distributed_map::processor_begin(index_type subblock) const
{
  return holders("processor_begin", *partition_, subblock).data();
}

Distributed_map::processor_iterator Distributed_map::processor_end(index_type subblock) const
{
  return end_of(holders("processor_end", *partition_, subblock));
}

} // namespace impl
} // namespace vsip
