// qrd, covsol and llsqsol: Householder reflections with no column interchanges.

#include "operations/linalg/solvers/algebra.hpp"

#include <vsip/impl/solvers/qr.hpp>

#include <Eigen/QR>

namespace vsip::impl
{

using namespace solvers;

/// Of A diag(column_scales), which has the same Q and whose norms cannot overflow.
template <typename W>
struct Qr<W>::Factors
{
  Factors(Mat<W> a, double precision)
    : column_scales(equilibrate_columns(a)), qr(a), full_rank(has_full_rank(a, precision))
  {}

  bool has_full_rank(Mat<W>& a, double precision) const
  {
    auto const tolerance = rank_tolerance(precision, a.rows());
    if (is_regular(qr.matrixQR(), tolerance))
      return true;
    if (!is_regular(qr.matrixQR(), rank_tolerance(0, a.rows())))
      return false;
    // The small pivot is more than our rounding. Heavily weighted rows may be all that hides it.
    equilibrate_rows(a);
    return is_regular(Eigen::HouseholderQR<Mat<W>>(a).matrixQR(), tolerance);
  }

  /// By the first `width` columns of Q.
  void multiply_by_q(bool adjoint, Eigen::Index width, Mat<W>& x) const
  {
    if (adjoint)
    {
      x.applyOnTheLeft(qr.householderQ().adjoint());
      x.conservativeResize(width, Eigen::NoChange);
    }
    else
    {
      x.conservativeResizeLike(Mat<W>::Zero(qr.rows(), x.cols()));
      x.applyOnTheLeft(qr.householderQ());
    }
  }

  void solve_r(bool adjoint, Mat<W>& x) const
  {
    if (!has_values(x))
      return;
    auto const square = qr.matrixQR().topRows(qr.cols());
    auto const r = square.template triangularView<Eigen::Upper>();
    if (adjoint)
    {
      scale_rows(x, column_scales);
      r.adjoint().solveInPlace(x);
    }
    else
    {
      r.solveInPlace(x);
      scale_rows(x, column_scales);
    }
  }

  Vec<double> column_scales;
  Eigen::HouseholderQR<Mat<W>> qr;
  bool full_rank;
};

template <typename W>
Qr<W>::Qr(char const* call, Sizes<2> const& sizes, storage_type storage)
  : sizes_(sizes), storage_(storage)
{
  require_positive(call, sizes);
  if (sizes[0] < sizes[1])
    reject(call, "the matrix is " + to_string(shape_of(sizes)) +
                     ", but must have at least as many rows as columns.");
  if (storage != qrd_nosaveq && storage != qrd_saveq1 && storage != qrd_saveq)
    reject(call, "the storage must be qrd_nosaveq, qrd_saveq1 or qrd_saveq.");
}

template <typename W>
bool Qr<W>::decompose(Packed<2, W> const& a, double precision)
{
  require_sizes("qrd::decompose", a.sizes(), sizes_);
  factors_.reset();
  if (auto matrix = to_eigen(a); matrix.allFinite())
    factors_ = std::make_shared<Factors>(std::move(matrix), precision);
  return factors_ && factors_->full_rank;
}

template <typename W>
Solution<2, W> Qr<W>::multiply_by_q(mat_op_type op, product_side_type side,
                                    Packed<2, W> const& m) const
{
  constexpr auto call = "qrd::prodq";
  if (storage_ == qrd_nosaveq)
    reject(call, "Q is not stored with qrd_nosaveq. Use qrd_saveq1 or qrd_saveq.");
  auto const width = storage_ == qrd_saveq ? sizes_[0] : sizes_[1];
  require_product(call, {sizes_[0], width}, op, side, m.sizes());
  // Q is sound whatever the rank.
  if (!factors_)
    return {call, std::nullopt};
  return {call, product(op, side, m, [&](bool adjoint, Mat<W>& x) {
            factors_->multiply_by_q(adjoint, width, x);
          })};
}

template <typename W>
Solution<2, W> Qr<W>::solve(char const* call, Packed<2, W> const& b, length_type rows,
                            auto const& solver) const
{
  require_rows(call, b.sizes(), rows);
  if (factors_ && factors_->full_rank)
    return {call, solver()};
  return {call, std::nullopt, "it needs a decomposed matrix with finite, independent columns."};
}

template <typename W>
Solution<2, W> Qr<W>::solve_r(mat_op_type op, Packed<2, W> const& b, W alpha) const
{
  return solve("qrd::rsol", b, sizes_[1], [&] {
    auto solution =
        product(op, mat_lside, b, [&](bool adjoint, Mat<W>& x) { factors_->solve_r(adjoint, x); });
    for (auto& value : solution.values())
      value *= alpha;
    return solution;
  });
}

template <typename W>
Solution<2, W> Qr<W>::solve_covariance(char const* call, Packed<2, W> const& b) const
{
  return solve(call, b, sizes_[1], [&] {
    auto x = to_eigen(b);
    factors_->solve_r(true, x);
    factors_->solve_r(false, x);
    return from_eigen(x);
  });
}

template <typename W>
Solution<2, W> Qr<W>::solve_least_squares(char const* call, Packed<2, W> const& b) const
{
  return solve(call, b, sizes_[0], [&] {
    auto x = to_eigen(b);
    factors_->multiply_by_q(true, sizes_[1], x);
    factors_->solve_r(false, x);
    return from_eigen(x);
  });
}

template class Qr<double>;
template class Qr<complex<double>>;

} // namespace vsip::impl
