// lud: elimination with row interchanges, on the equilibrated matrix.

#include "operations/linalg/solvers/algebra.hpp"

#include <vsip/impl/solvers/lu.hpp>

#include <Eigen/LU>

namespace vsip::impl
{

using namespace solvers;

/// Of diag(row_scales) A diag(column_scales), so that units affect neither pivots nor rank.
template <typename W>
struct Lu<W>::Factors
{
  explicit Factors(Mat<W> a)
    : row_scales(equilibrate_rows(a)), column_scales(equilibrate_columns(a)), lu(a)
  {}

  void solve(bool adjoint, Mat<W>& x) const
  {
    if (!has_values(x))
      return;
    scale_rows(x, adjoint ? column_scales : row_scales);
    x = adjoint ? Mat<W>(lu.adjoint().solve(x)) : Mat<W>(lu.solve(x));
    scale_rows(x, adjoint ? row_scales : column_scales);
  }

  Vec<double> row_scales;
  Vec<double> column_scales;
  Eigen::PartialPivLU<Mat<W>> lu;
};

template <typename W>
Lu<W>::Lu(length_type length) : length_(length)
{
  require_positive("lud", {length, length});
}

template <typename W>
bool Lu<W>::decompose(Packed<2, W> const& a, double precision)
{
  require_sizes("lud::decompose", a.sizes(), {length_, length_});
  factors_.reset();
  auto matrix = to_eigen(a);
  if (!matrix.allFinite())
    return false;
  auto factors = std::make_shared<Factors>(std::move(matrix));
  if (is_regular(factors->lu.matrixLU(), rank_tolerance(precision, length_)))
    factors_ = std::move(factors);
  return factors_ != nullptr;
}

template <typename W>
Solution<2, W> Lu<W>::solve(mat_op_type op, Packed<2, W> const& b) const
{
  constexpr auto call = "lud::solve";
  require_rows(call, b.sizes(), length_);
  if (!factors_)
    return {call, std::nullopt};
  return {call,
          product(op, mat_lside, b, [&](bool adjoint, Mat<W>& x) { factors_->solve(adjoint, x); })};
}

template class Lu<double>;
template class Lu<complex<double>>;

} // namespace vsip::impl
