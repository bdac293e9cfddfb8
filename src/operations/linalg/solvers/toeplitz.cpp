// toepsol: Levinson's recursion, in quadratic time and linear memory.

#include "operations/linalg/solvers/checks.hpp"
#include "operations/linalg/solvers/rank.hpp"

#include <vsip/impl/solvers/toeplitz.hpp>

#include <Eigen/Core>

namespace vsip::impl
{

using namespace solvers;

namespace
{

template <typename W>
using Vec = Eigen::Matrix<W, Eigen::Dynamic, 1>;

template <typename W>
Eigen::Map<Vec<W>> as_eigen(Packed<1, W> const& v)
{
  return Vec<W>::Map(v.values().data(), v.sizes()[0]);
}

} // namespace

template <typename W>
Solution<1, W> solve_toeplitz(Packed<1, W> const& first_row, Packed<1, W> const& b,
                              double precision)
{
  constexpr auto call = "toepsol";
  if (first_row.sizes() != b.sizes())
    reject_sizes(call, shape_of(first_row.sizes()), shape_of(b.sizes()));
  auto const t = as_eigen(first_row);
  auto const y = as_eigen(b);
  Packed<1, W> const solution(b.sizes());
  auto x = as_eigen(solution).setZero();
  auto const tolerance = rank_tolerance(precision, t.size());

  // After step k, the leading block of order k + 1 takes x to the head of y, and `predictor` to
  // (pivot, 0, ..., 0). By symmetry it takes the mirrored predictor to (0, ..., 0, pivot).
  Vec<W> predictor = Vec<W>::Zero(t.size());
  Vec<W> mirrored(t.size());
  double pivot = 0;
  for (Eigen::Index k = 0; k != t.size(); ++k)
  {
    // Row k, left of the diagonal, is the conjugate of this; dot() conjugates it.
    auto const row = t.segment(1, k).reverse();
    if (k == 0)
    {
      predictor[0] = 1;
      pivot = std::real(t[0]);
    }
    else
    {
      W const reflection = row.dot(predictor.head(k)) / pivot;
      predictor.segment(1, k) -= reflection * mirrored.head(k);
      pivot *= 1 - std::norm(reflection);
    }
    // The pivot over the predictor's squared norm is a Rayleigh quotient. It nears the least
    // eigenvalue as the block nears a singular one, which the pivot alone does not.
    if (!(pivot > tolerance * std::abs(t[0]) * predictor.head(k + 1).squaredNorm()))
      return {call, std::nullopt, "the Toeplitz matrix is not positive definite."};

    mirrored.head(k + 1) = predictor.head(k + 1).reverse().conjugate();
    W const correction = (y[k] - row.dot(x.head(k))) / pivot;
    x.head(k + 1) += correction * mirrored.head(k + 1);
  }
  return {call, solution};
}

template Solution<1, double> solve_toeplitz(Packed<1, double> const&, Packed<1, double> const&,
                                            double);
template Solution<1, complex<double>> solve_toeplitz(Packed<1, complex<double>> const&,
                                                     Packed<1, complex<double>> const&, double);

} // namespace vsip::impl
