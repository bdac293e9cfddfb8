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

struct any_order_type
{};

template <dimension_type D, typename Order, pack_type Packing, storage_format_type Format = array>
struct Layout
{
  static constexpr dimension_type dim = D;
  using order_type = Order;
  static constexpr pack_type packing = Packing;
  static constexpr storage_format_type storage_format = Format;
};

} // namespace vsip
