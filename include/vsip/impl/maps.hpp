// [map.blockcyclic] and [map.replicatedmap].
#pragma once

#include <vsip/impl/errors.hpp>
#include <vsip/impl/local_map.hpp>

#include <array>

namespace vsip
{
namespace impl
{

/// Throws std::invalid_argument unless a set of `count` processors, from `first`, is the program's.
void require_own_processor(char const* call, length_type count, processor_type first);

template <typename Block>
void require_own_processor(char const* call, const_Vector<processor_type, Block> const& processors)
{
  require_own_processor(call, processors.size(),
                        processors.size() == 0 ? no_processor : processors.get(0));
}

namespace exposed
{

/// How one dimension is divided.
class Distribution
{
public:
  distribution_type distribution() const { return kind_; }
  length_type num_subblocks() const { return subblocks_; }
  length_type cyclic_contiguity() const { return contiguity_; }

protected:
  Distribution(distribution_type, length_type subblocks, length_type contiguity);

private:
  distribution_type kind_;
  length_type subblocks_;
  length_type contiguity_;
};

/// All of Map that does not depend on its template arguments.
class Block_cyclic_map : public Undivided_map
{
public:
  distribution_type distribution(dimension_type d) const { return along(d).distribution(); }
  length_type cyclic_contiguity(dimension_type d) const { return along(d).cyclic_contiguity(); }

protected:
  /// Throws std::invalid_argument if there are more subblocks than processors.
  Block_cyclic_map(Distribution const&, Distribution const&, Distribution const&);

private:
  Distribution const& along(dimension_type) const;

  std::array<Distribution, VSIP_MAX_DIMENSION> distributions_;
};

} // namespace exposed
} // namespace impl

class Block_dist : public impl::Distribution
{
public:
  Block_dist(length_type subblocks = 1) : Distribution(block, subblocks, 0) {}
};

class Cyclic_dist : public impl::Distribution
{
public:
  Cyclic_dist(length_type subblocks = 1, length_type contiguity = 1)
    : Distribution(cyclic, subblocks, contiguity)
  {}
};

class Whole_dist : public impl::Distribution
{
public:
  Whole_dist(length_type subblocks = 1) : Distribution(whole, subblocks, 0) {}
};

template <typename Dim0 = Block_dist, typename Dim1 = Block_dist, typename Dim2 = Block_dist>
class Map : public impl::Block_cyclic_map
{
public:
  Map(Dim0 const& d0 = Dim0(), Dim1 const& d1 = Dim1(), Dim2 const& d2 = Dim2())
    : Block_cyclic_map(d0, d1, d2)
  {}

  template <typename Block>
  Map(const_Vector<processor_type, Block> const& processors, Dim0 const& d0 = Dim0(),
      Dim1 const& d1 = Dim1(), Dim2 const& d2 = Dim2())
    : Map(d0, d1, d2)
  {
    impl::require_own_processor("Map", processors);
  }
};

template <dimension_type D>
class Replicated_map : public impl::Undivided_map
{
  static_assert(D >= 1 && D <= VSIP_MAX_DIMENSION, "a map has one, two or three dimensions");

public:
  Replicated_map() = default;

  template <typename Block>
  Replicated_map(const_Vector<processor_type, Block> const& processors)
  {
    impl::require_own_processor("Replicated_map", processors);
  }
};

} // namespace vsip
