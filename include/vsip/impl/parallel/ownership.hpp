// Which processor holds each element of a view. None of this communicates.
//
// The types are erased, and so is the dimension: here every view and every block has `max_rank`
// dimensions, of which the last have size 1.
#pragma once

#include <vsip/impl/affine.hpp>
#include <vsip/impl/maps.hpp>

namespace vsip::impl
{

using Full_point = Point<max_rank>;
using Full_sizes = Sizes<max_rank>;

template <std::size_t To, typename T, std::size_t From>
std::array<T, To> resized(std::array<T, From> const& values, std::type_identity_t<T> filler = 0)
{
  std::array<T, To> result;
  for (std::size_t d = 0; d != To; ++d)
    result[d] = d < From ? values[d] : filler;
  return result;
}

template <dimension_type To, dimension_type From>
Linear<To> resized(Linear<From> const& linear)
{
  return {linear.offset, resized<To>(linear.stride)};
}

template <dimension_type To, dimension_type ToParent, dimension_type From, dimension_type Parent>
Affine<To, ToParent> resized(Affine<From, Parent> const& map)
{
  Affine<To, ToParent> result{resized<To>(map.sizes, 1)};
  for (dimension_type p = 0; p != std::min(ToParent, Parent); ++p)
    result.parent[p] = resized<To>(map.parent[p]);
  return result;
}

/// A processor's *part* of a view is what it holds of it, in the order of the view's indices.
struct Ownership
{
  /// Null for a local view, of which each processor has its own.
  Partition const* partition = nullptr;
  Full_sizes block_sizes{};
  /// Each index of the block follows at most one of the view.
  Affine<max_rank, max_rank> to_block{};

  template <std::size_t D>
  static Ownership of_block(Partition const* partition, std::array<length_type, D> const& sizes)
  {
    return {partition, resized<max_rank>(sizes, 1),
            resized<max_rank, max_rank>(identity<D>(sizes))};
  }

  Full_sizes const& sizes() const { return to_block.sizes; }

  friend bool operator==(Ownership const&, Ownership const&) = default;
};

index_type own_subblock(Ownership const&);

// These throw std::out_of_range in the name of `call`. The part of no_subblock is empty.

Full_sizes part_sizes(char const* call, Ownership const&, index_type subblock);
length_type count_patches(char const* call, Ownership const&, index_type subblock);

template <dimension_type D>
Sizes<D> own_sizes(Ownership const& ownership)
{
  return resized<D>(part_sizes("local", ownership, own_subblock(ownership)));
}

/// A box of indices that are consecutive in the view, and so in the part.
struct Patch
{
  Full_point global{};
  Full_point local{};
  Full_sizes sizes{};
};

/// Patch 0 of an empty part is empty.
Patch find_patch(char const* call, Ownership const&, index_type subblock, index_type patch);

struct Whereabouts
{
  index_type subblock;
  index_type patch;
  Full_point local;
};

Whereabouts locate(char const* call, Ownership const&, Full_point const& global);
index_type local_index(char const* call, Ownership const&, dimension_type, index_type global);
Full_point global_point(char const* call, Ownership const&, index_type subblock,
                        Full_point const& local);
index_type global_index(char const* call, Ownership const&, index_type subblock, dimension_type,
                        index_type local);

// A statement runs in a *frame*: an ownership that says which processor computes each element.

/// Whether the candidate would move less data, as a frame, than the other.
bool is_better_frame(Ownership const& candidate, Ownership const& other);

/// A bit for each dimension.
using Axis_set = unsigned;

/// Whether new values can have this ownership, and it keeps the axes undivided.
bool suits(Ownership const&, Axis_set undivided);
/// One that suits, on the model's processors. It is like the model, if that suits.
Ownership frame_like(Ownership const& model, Full_sizes const&, Axis_set undivided);

} // namespace vsip::impl
