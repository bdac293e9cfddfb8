// What the factorisations share: the way to and from Eigen, scaling, and the rank tolerance.
#pragma once

#include "operations/linalg/solvers/checks.hpp"

#include <vsip/impl/solvers/solution.hpp>

#include <Eigen/Core>

namespace vsip::impl::solvers
{

template <typename W>
using Mat = Eigen::Matrix<W, Eigen::Dynamic, Eigen::Dynamic>;
template <typename W>
using Vec = Eigen::Matrix<W, Eigen::Dynamic, 1>;

template <typename W>
Mat<W> to_eigen(Packed<2, W> const& m)
{
  return Mat<W>::Map(m.values().data(), m.sizes()[1], m.sizes()[0]).transpose();
}

template <typename W>
Packed<2, W> from_eigen(Mat<W> const& m)
{
  Packed<2, W> packed({length_type(m.rows()), length_type(m.cols())});
  Mat<W>::Map(packed.values().data(), m.cols(), m.rows()) = m.transpose();
  return packed;
}

template <typename W>
Eigen::Map<Vec<W>> as_eigen(Packed<1, W> const& v)
{
  return Vec<W>::Map(v.values().data(), v.sizes()[0]);
}

/// op(F) M or M op(F), from the only two forms that a factorisation has to offer:
/// `multiply(false, x)` replaces x by F x, and `multiply(true, x)` by herm(F) x.
template <typename W>
Packed<2, W> product(mat_op_type op, product_side_type side, Packed<2, W> const& m,
                     auto const& multiply)
{
  // M op(F) is trans(trans(op(F)) trans(M)), and conj(F) M is conj(F conj(M)).
  bool const from_right = side == mat_rside;
  bool const adjoint = transposes(op) != from_right;
  bool const conjugated = (op == mat_herm || op == mat_conj) != adjoint;
  auto const reflect = [&](Mat<W>& x) {
    if (from_right)
      x.transposeInPlace();
    if (conjugated)
      x = x.conjugate();
  };

  Mat<W> x = to_eigen(m);
  reflect(x);
  multiply(adjoint, x);
  reflect(x);
  return from_eigen(x);
}

/// Eigen's triangular solves take the address of the first value even if there is none.
template <typename W>
bool has_values(Mat<W> const& x)
{
  return x.size() != 0;
}

/// A pivot counts as zero up to this fraction of the values that cancelled to leave it: the
/// precision of the data, plus our own rounding over `length` terms.
inline double rank_tolerance(double precision, length_type length)
{
  return precision + 4 * static_cast<double>(length) * precision_of<double>;
}

/// The power of two that brings `size` near 1. Scaling by it rounds nothing.
inline double unit_scale(double size)
{
  constexpr int lowest = std::numeric_limits<double>::min_exponent;
  return size == 0 ? 1 : std::ldexp(1.0, -std::max(std::ilogb(size), lowest));
}

template <typename W>
void scale_rows(Mat<W>& m, Vec<double> const& scales)
{
  m = scales.asDiagonal() * m;
}

/// Scales each row of a finite matrix to a size near 1, and returns the factors.
template <typename W>
Vec<double> equilibrate_rows(Mat<W>& m)
{
  Vec<double> scales = m.cwiseAbs().rowwise().maxCoeff().unaryExpr(&unit_scale);
  scale_rows(m, scales);
  return scales;
}

template <typename W>
Vec<double> equilibrate_columns(Mat<W>& m)
{
  Vec<double> scales = m.cwiseAbs().colwise().maxCoeff().unaryExpr(&unit_scale);
  m = m * scales.asDiagonal();
  return scales;
}

/// Whether each diagonal element of an upper triangle stands out of the column that it ends.
template <typename W>
bool is_regular(Mat<W> const& triangle, double tolerance)
{
  for (Eigen::Index k = 0; k != triangle.cols(); ++k)
    if (!(std::abs(triangle(k, k)) > tolerance * triangle.col(k).head(k + 1).norm()))
      return false;
  return true;
}

} // namespace vsip::impl::solvers
