// [block.layout]: how a block's values lie in memory.
#pragma once

#include <vsip/support.hpp>

#include <type_traits>

namespace vsip
{

enum pack_type {
  any_packing,
  unit_stride,
  dense,
  aligned,
  aligned_8,
  aligned_16,
  aligned_32,
  aligned_64,
  aligned_128,
  aligned_256,
  aligned_512,
  aligned_1024
};

enum storage_format_type { any_storage_format, array, split_complex, interleaved_complex };

/// Row-major, wherever an order has to be chosen.
struct any_order_type : row3_type
{};

/// How values lie in memory: the dimensions' order, the packing, and the form of complex values.
template <dimension_type D, typename Order, pack_type Packing, storage_format_type Format = array>
struct Layout
{
  static constexpr dimension_type dim = D;
  using order_type = Order;
  static constexpr pack_type packing = Packing;
  static constexpr storage_format_type storage_format = Format;
};

namespace impl
{

template <typename Block, typename... Indices>
concept Has_get = requires(Block& block, Indices... indices) { block.get(indices...); };

/// The most indices that a block takes. [block.req] does not ask it to say.
template <typename Block>
consteval dimension_type rank_of()
{
  if constexpr (requires { std::integral_constant<dimension_type, Block::dim>(); })
    return Block::dim;
  else if constexpr (Has_get<Block, index_type, index_type, index_type>)
    return 3;
  else
    return Has_get<Block, index_type, index_type> ? 2 : 1;
}

template <typename L>
struct Has_layout : L
{
  using type = L;
};

} // namespace impl

/// Dense blocks and their subviews specialise this. Others have no memory that we know of.
template <typename Block>
struct get_block_layout : impl::Has_layout<Layout<impl::rank_of<Block>(), row3_type, any_packing>>
{};

template <typename Block>
struct get_block_layout<Block const> : get_block_layout<Block>
{};

} // namespace vsip
