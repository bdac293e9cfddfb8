// When a primitive::Solve gives up on a matrix. Both backends follow this rule.
#pragma once

#include "ir/primitives/solve.hpp"

#include <cmath>
#include <limits>

namespace vsip::impl
{

/// The square of a diagonal element of the triangular factor must exceed this fraction of what it
/// was before anything cancelled: A's own diagonal element, or for QR its column's squared norm.
inline double pivot_tolerance(primitive::Solve const& solve)
{
  double const epsilon = is_double(solve.type) ? std::numeric_limits<double>::epsilon()
                                               : std::numeric_limits<float>::epsilon();
  auto const rounding = 4 * std::sqrt(solve.right_sides.shape.size[1]) * epsilon;
  return solve.method == primitive::Solve::Method::cholesky ? rounding : rounding * rounding;
}

} // namespace vsip::impl
