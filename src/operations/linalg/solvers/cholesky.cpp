// chold: A = L herm(L).

#include "operations/linalg/solvers/algebra.hpp"

#include <vsip/impl/solvers/cholesky.hpp>

#include <Eigen/Cholesky>

namespace vsip::impl
{

using namespace solvers;

template <typename W>
struct Cholesky<W>::Factors
{
  Eigen::LLT<Mat<W>, Eigen::Lower> llt;
};

template <typename W>
Cholesky<W>::Cholesky(mat_uplo uplo, length_type length) : uplo_(uplo), length_(length)
{
  require_positive("chold", {length, length});
}

template <typename W>
bool Cholesky<W>::decompose(Packed<2, W> const& a, double precision)
{
  require_sizes("chold::decompose", a.sizes(), {length_, length_});
  factors_.reset();
  auto matrix = to_eigen(a);
  if (uplo_ == upper)
    matrix.adjointInPlace();

  auto factors = std::make_shared<Factors>();
  if (factors->llt.compute(matrix).info() != Eigen::Success)
    return false;
  // A NaN or an infinity anywhere in the triangle reaches a pivot, and fails this test too.
  auto const tolerance = rank_tolerance(precision, length_);
  for (Eigen::Index k = 0; k != matrix.rows(); ++k)
    if (!(std::norm(factors->llt.matrixLLT()(k, k)) > tolerance * std::abs(matrix(k, k))))
      return false;
  factors_ = std::move(factors);
  return true;
}

template <typename W>
Solution<2, W> Cholesky<W>::solve(Packed<2, W> const& b) const
{
  constexpr auto call = "chold::solve";
  require_rows(call, b.sizes(), length_);
  if (!factors_)
    return {call, std::nullopt};
  auto x = to_eigen(b);
  if (has_values(x))
    factors_->llt.solveInPlace(x);
  return {call, from_eigen(x)};
}

template class Cholesky<double>;
template class Cholesky<complex<double>>;

} // namespace vsip::impl
