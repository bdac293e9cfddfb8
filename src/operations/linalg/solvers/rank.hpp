// Decides whether a decomposed matrix is regular. Its pivots cannot: those of a singular matrix may
// all be far above the rounding errors.
#pragma once

#include "operations/linalg/solvers/scaling.hpp"

#include <vsip/impl/solvers/solution.hpp>

namespace vsip::impl::solvers
{

/// A singular value counts as zero up to this fraction of a column's norm: the precision of the
/// data, plus our own rounding over `length` terms.
inline double rank_tolerance(double precision, std::int64_t length)
{
  return precision + 4 * static_cast<double>(length) * precision_of<double>;
}

/// The same as a value, for a matrix with that sum of squared magnitudes.
inline double rank_threshold(double precision, std::int64_t rows, std::int64_t columns,
                             double sum_of_squares)
{
  return rank_tolerance(precision, rows) * std::sqrt(sum_of_squares / double(columns));
}

/// Whether the smallest singular value of a matrix of that order is above `threshold`, by inverse
/// iteration. `solve(adjoint, x)` multiplies x by the inverse, or by its adjoint.
///
/// A matrix far from the threshold takes one or two solves. LAPACK's estimators take at least four.
template <typename W>
bool is_regular(std::int64_t order, double threshold, auto const& solve)
{
  Mat<W> const x(order, 1);
  // No structure that a matrix is likely to have is orthogonal to this start.
  std::uint64_t state = 1;
  for (auto& value : x.column(0))
  {
    state = state * 6364136223846793005U + 1442695040888963407U;
    value = double(std::int64_t(state)) * 0x1p-63;
  }
  auto const scale = [&](double by) { return std::sqrt(scale_values(x.column(0), by)); };
  scale(1 / scale(1));

  // Each solve lengthens the part of x along a singular vector whose value is under the threshold.
  // Once that part must have begun below `unlikely`, we conclude that there is no such vector.
  double const unlikely = 1e-6 / std::sqrt(double(order));
  constexpr int most_solves = 6;
  double bound = 1;
  for (int n = 0; n != most_solves; ++n)
  {
    solve(n % 2 != 0, x);
    double const growth = scale(threshold);
    if (!(growth < 1))
      return false;
    bound *= growth;
    if (bound < unlikely)
      break;
    scale(1 / growth);
  }
  return true;
}

/// The row vector `weights` times the sizes of the values of `m`.
template <typename W>
Scales weighted_sums(Scales const& weights, Submatrix<W> const& m)
{
  Scales sums(m.columns);
  for (std::int64_t j = 0; j != m.columns; ++j)
    for (std::int64_t i = 0; i != m.rows; ++i)
      sums[j] += weights[i] * (std::abs(std::real(m(i, j))) + std::abs(std::imag(m(i, j))));
  return sums;
}

} // namespace vsip::impl::solvers
