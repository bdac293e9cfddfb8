// Whether values lie as a Layout asks, and where they go in a copy that does.
#pragma once

#include <vsip/impl/affine.hpp>
#include <vsip/layout.hpp>

#include <optional>

namespace vsip::impl
{

/// The largest that a Layout can ask for.
inline constexpr std::size_t max_alignment = 1024;

/// Sizes and strides, in values.
struct Geometry
{
  dimension_type dim = 1;
  Sizes<3> size{1, 1, 1};
  std::array<stride_type, 3> stride{};
  /// How many values the memory has room for, gaps included.
  length_type extent = 0;

  template <std::size_t D>
  static Geometry of(std::array<length_type, D> const& sizes,
                     std::array<stride_type, D> const& strides = {})
  {
    Geometry geometry{D};
    for (std::size_t d = 0; d != D; ++d)
    {
      geometry.size[d] = sizes[d];
      geometry.stride[d] = strides[d];
    }
    return geometry;
  }
};

/// A Layout, as a value. If it has one dimension and the block has more, it takes the block's
/// values in row-major order.
struct Layout_request
{
  dimension_type dim;
  /// From the minor dimension to the major one.
  std::array<dimension_type, 3> order;
  bool any_order;
  pack_type packing;
  std::size_t element_size;

  template <typename L>
  static Layout_request of(std::size_t element_size)
  {
    using Order = typename L::order_type;
    return {L::dim,
            {Order::impl_dim2, Order::impl_dim1, Order::impl_dim0},
            std::is_same_v<Order, any_order_type>,
            L::packing,
            element_size};
  }
};

/// The block's own memory as the request sees it, if it qualifies. `address` is that of the first
/// value, if the host has memory for it yet.
std::optional<Geometry> direct_geometry(Geometry block, void const* address, Layout_request);

/// The tightest that meets the request. Only the block's sizes count.
Geometry copy_geometry(Geometry block, Layout_request const&);

} // namespace vsip::impl
