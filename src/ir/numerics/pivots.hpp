// When a solve or an inverse gives up on a matrix. Both backends follow these rules.
#pragma once

#include "ir/primitives/solve.hpp"

#include <cmath>
#include <limits>

namespace vsip::impl
{

inline double epsilon_of(Type type)
{
  return is_double(type) ? std::numeric_limits<double>::epsilon()
                         : std::numeric_limits<float>::epsilon();
}

/// The square of a diagonal element of the triangular factor must exceed this fraction of what it
/// was before anything cancelled: A's own diagonal element, or for QR its column's squared norm.
inline double pivot_tolerance(primitive::Solve const& solve)
{
  auto const rounding = 4 * std::sqrt(solve.right_sides.shape.size[1]) * epsilon_of(solve.type);
  return solve.method == primitive::Solve::Method::cholesky ? rounding : rounding * rounding;
}

/// An inverse needs a smaller condition number than this. It is that of the 1-norm, once the rows
/// and then the columns are scaled by powers of two. The size of a complex entry is |re| + |im|.
inline double condition_limit(Type type) { return 1 / (4 * epsilon_of(type)); }

} // namespace vsip::impl
