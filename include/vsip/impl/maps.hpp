// [map.blockcyclic] and [map.replicatedmap].
#pragma once

#include <vsip/impl/local_map.hpp>

#include <array>
#include <concepts>
#include <vector>

namespace vsip
{
namespace impl
{

/// What a map says. Equal maps share one, which lives as long as the program.
struct Partition;

using Processors = std::vector<processor_type>;

Processors const& all_processors();

/// Whether there is one processor. It is known once any map exists.
extern constinit bool is_alone;

template <typename Block>
Processors listed(const_Vector<processor_type, Block> const& processors)
{
  Processors list(processors.size());
  for (index_type i = 0; i != list.size(); ++i)
    list[i] = processors.get(i);
  return list;
}

namespace exposed
{

/// How one dimension is divided.
class Distribution
{
public:
  Distribution(distribution_type, length_type subblocks, length_type contiguity);

  distribution_type distribution() const { return kind_; }
  length_type num_subblocks() const { return subblocks_; }
  length_type cyclic_contiguity() const { return contiguity_; }

private:
  distribution_type kind_;
  length_type subblocks_;
  length_type contiguity_;
};

/// All of Map and Replicated_map but their constructors. A subview has its block's.
class Distributed_map
{
public:
  using processor_iterator = processor_type const*;

  explicit Distributed_map(Partition const& partition) : partition_(&partition) {}

  distribution_type distribution(dimension_type d) const { return along(d).distribution(); }
  length_type num_subblocks(dimension_type) const;
  length_type cyclic_contiguity(dimension_type d) const { return along(d).cyclic_contiguity(); }

  length_type num_subblocks() const;
  length_type num_processors() const;
  Processor_set processor_set() const;

  index_type subblock() const { return subblock(local_processor()); }
  index_type subblock(processor_type) const;

  processor_iterator processor_begin(index_type subblock) const;
  processor_iterator processor_end(index_type subblock) const;

  // The standard spells them both ways.
  processor_iterator processors_begin(index_type subblock) const
  {
    return processor_begin(subblock);
  }
  processor_iterator processors_end(index_type subblock) const { return processor_end(subblock); }

  Partition const& impl_partition() const { return *partition_; }

private:
  Distribution along(dimension_type) const;

  Partition const* partition_;
};

} // namespace exposed

using Distributions = std::array<Distribution, VSIP_MAX_DIMENSION>;

// These throw std::invalid_argument if a processor is unknown or repeated, or there are too few.
Partition const& divide_among(Processors const&, Distributions const&);
Partition const& replicate_on(Processors const&);

template <typename Map>
concept Distributing = std::derived_from<Map, Distributed_map>;

} // namespace impl

/// Divides a dimension into runs of consecutive indices, one for each subblock.
class Block_dist : public impl::Distribution
{
public:
  Block_dist(length_type subblocks = 1) : Distribution(block, subblocks, 0) {}
};

/// Deals a dimension's indices to the subblocks in turn, `contiguity` at a time.
class Cyclic_dist : public impl::Distribution
{
public:
  Cyclic_dist(length_type subblocks = 1, length_type contiguity = 1)
    : Distribution(cyclic, subblocks, contiguity)
  {}
};

/// Leaves a dimension undivided.
class Whole_dist : public impl::Distribution
{
public:
  Whole_dist(length_type subblocks = 1) : Distribution(whole, subblocks, 0) {}
};

/// Subblocks are numbered in row-major order, and subblock k is on the set's processor k.
template <typename Dim0 = Block_dist, typename Dim1 = Block_dist, typename Dim2 = Block_dist>
class Map : public impl::Distributed_map
{
public:
  Map(Dim0 const& d0 = Dim0(), Dim1 const& d1 = Dim1(), Dim2 const& d2 = Dim2())
    : Distributed_map(impl::divide_among(impl::all_processors(), {d0, d1, d2}))
  {}

  template <typename Block>
  Map(const_Vector<processor_type, Block> const& processors, Dim0 const& d0 = Dim0(),
      Dim1 const& d1 = Dim1(), Dim2 const& d2 = Dim2())
    : Distributed_map(impl::divide_among(impl::listed(processors), {d0, d1, d2}))
  {}
};

/// Gives each of its processors a whole copy of the block.
template <dimension_type D>
class Replicated_map : public impl::Distributed_map
{
  static_assert(D >= 1 && D <= VSIP_MAX_DIMENSION, "a map has one, two or three dimensions");

public:
  Replicated_map() : Distributed_map(impl::replicate_on(impl::all_processors())) {}

  template <typename Block>
  Replicated_map(const_Vector<processor_type, Block> const& processors)
    : Distributed_map(impl::replicate_on(impl::listed(processors)))
  {}
};

} // namespace vsip
