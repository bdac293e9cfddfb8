// A precompiled vector loop for each reduction and value type.
#pragma once

#include "cpu/tile.hpp"

namespace vsip::impl::cpu
{

/// The most values for one partial result. A reduction of packed values is cut into the same pieces
/// of this size, and those into the same tiles, whether it runs at once or on any number of
/// threads.
inline constexpr std::int64_t fold_capacity = 32 * tile_capacity;

/// A reduction so far. It has a cache line to itself, because its neighbour is another thread's.
struct alignas(64) Partial
{
  Scalar value;
  /// An extremum's. Except in a sum, it is negative while there have been no values.
  std::int64_t position = -1;
};

/// Those of consecutive values, in row-major order.
struct Positions
{
  std::int64_t first;
  std::int64_t stride;
};

struct Fold
{
  /// Takes in at least one value. Whole tiles may come one by one, or together.
  void (*add)(Partial&, void const* values, std::int64_t count, Positions);
  /// Joins the partial results pairwise, and spoils them. None may be empty.
  Reduced (*result)(std::span<Partial>);
};

Fold const& fold_for(Reduction, Type);

/// As a sum's `add`, and with the same bits, for terms that are a function of `a` and perhaps `b`.
using Add_terms = void (*)(Partial&, void const* a, void const* b, std::int64_t count);

/// Null unless the function is so cheap that storing its values would take as long as the sum.
Add_terms sum_of_terms(Op, Type argument);

} // namespace vsip::impl::cpu
