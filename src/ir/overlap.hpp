// How two strided accesses relate.
#pragma once

#include <vsip/impl/ir/operand.hpp>

namespace vsip::impl
{

enum class Overlap : std::uint8_t {
  /// They provably share no byte.
  none,
  /// At each index they name one element, which neither names at another index.
  same,
  /// Anything else.
  partial
};

Overlap overlap(Operand const& a, Shape const& a_shape, Operand const& b, Shape const& b_shape);

inline Overlap overlap(Region const& a, Region const& b)
{
  return overlap(a.operand, a.shape, b.operand, b.shape);
}

/// Elements that a broadcast repeats count once.
std::int64_t bytes_in(Region const&);

/// Whether it has a stride of zero, as a broadcast does.
bool repeats_elements(Operand const&, Shape const&);

/// The least and the greatest element number that an operand names. The shape is not empty.
struct Reach
{
  std::int64_t first;
  std::int64_t last;
};

Reach reach_of(Operand const&, Shape const&);

} // namespace vsip::impl
