// A = Q R by Householder reflections, with no column interchanges.
#pragma once

#include "operations/linalg/solvers/algebra.hpp"

namespace vsip::impl::solvers
{

template <typename W>
class Householder
{
public:
  /// Overwrites `a`, which has at least as many rows as columns.
  explicit Householder(Mat<W> a);

  std::int64_t rows() const { return factors_.rows; }
  /// Only its upper triangle is R.
  Submatrix<W> r() const { return factors_.some_rows(0, factors_.columns); }
  /// Multiplies x by the square Q, or by its adjoint.
  void apply_q(bool adjoint, Submatrix<W> const& x) const;
  /// Multiplies x by the inverse of R, or by its adjoint.
  void solve_r(bool adjoint, Submatrix<W> const& x) const;
  /// False if R has a zero on its diagonal.
  bool has_pivots() const;

private:
  /// Applies the reflections of one panel.
  void reflect(Range panel, bool adjoint, Submatrix<W> const& x) const;

  /// The reflections' vectors are below the diagonal.
  Mat<W> factors_;
  /// For each panel V, the triangle T that makes its reflections I - V T herm(V).
  Mat<W> triangles_;
};

} // namespace vsip::impl::solvers
