// The singular value decomposition.
#pragma once

#include "operations/linalg/solvers/algebra.hpp"

#include <vector>

namespace vsip::impl::solvers
{

/// A = u diag(values) herm(v), with the values in descending order.
template <typename W>
struct Singular_system
{
  Mat<W> u;
  std::vector<double> values;
  Mat<W> v;
};

/// Of a finite matrix with at least as many rows as columns, whose largest value is near 1. It has
/// at least that many columns of U and of V. Nothing if the iteration does not converge.
template <typename W>
std::optional<Singular_system<W>> singular_system(Mat<W> const& a, std::int64_t u_columns,
                                                  std::int64_t v_columns);

} // namespace vsip::impl::solvers
