// The singular value decomposition, by reduction to bidiagonal form and implicit QR steps.
// Eigen's JacobiSVD is many times slower from a few hundred rows on.
#pragma once

#include "operations/linalg/solvers/algebra.hpp"

namespace vsip::impl::solvers
{

/// A = u diag(values) herm(v), with the values in descending order.
template <typename W>
struct Singular_system
{
  Mat<W> u;
  Vec<double> values;
  Mat<W> v;
};

/// Of a finite matrix, with that many columns of U and of V: none, the smaller size of `a`, or all.
/// Nothing if the iteration does not converge.
template <typename W>
std::optional<Singular_system<W>> singular_system(Mat<W> a, Eigen::Index u_columns,
                                                  Eigen::Index v_columns);

} // namespace vsip::impl::solvers
