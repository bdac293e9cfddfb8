// Iterative refinement, until each equation holds to the rounding errors of its own terms. That
// test does not depend on the units of the rows or columns.
#pragma once

#include "operations/linalg/solvers/algebra.hpp"
#include "operations/linalg/solvers/scaling.hpp"

namespace vsip::impl::solvers
{

/// Scales that differ by no more than this factor cost too few digits to be worth refinement.
inline constexpr double harmless_spread = 0x1p10;

inline constexpr auto no_accurate_solution =
    "no accurate solution was found. The sizes of the rows, columns or results are too far apart.";

/// The sizes of the values, plus `least`, since rounding errors stop shrinking below the normal
/// range.
template <typename W>
Mat<double> sizes_of(Submatrix<W> const& m, double least = std::numeric_limits<double>::min())
{
  Mat<double> sizes(m.rows, m.columns);
  for (std::int64_t j = 0; j != m.columns; ++j)
    for (std::int64_t i = 0; i != m.rows; ++i)
      sizes(i, j) = std::abs(std::real(m(i, j))) + std::abs(std::imag(m(i, j))) + least;
  return sizes;
}

/// What is left of some equations, and the sum of the sizes of each one's terms.
template <typename W>
struct Residual
{
  Submatrix<W> values;
  Submatrix<double> sizes;

  Residual some_rows(std::int64_t i, std::int64_t height) const
  {
    return {values.some_rows(i, height), sizes.some_rows(i, height)};
  }

  /// From the first rows.
  void subtract(Submatrix<W> const& terms) const
  {
    auto const more = sizes_of(terms);
    for (std::int64_t j = 0; j != terms.columns; ++j)
      for (std::int64_t i = 0; i != terms.rows; ++i)
      {
        values(i, j) -= terms(i, j);
        sizes(i, j) += more(i, j);
      }
  }
};

/// A copy of a matrix, to check solutions against.
template <typename W>
class Coefficients
{
public:
  explicit Coefficients(Mat<W> a) : values_(std::move(a)), sizes_(sizes_of(values_, 0)) {}

  /// Subtracts op(A) x.
  void subtract(bool adjoint, Submatrix<W> const& x, Residual<W> const& from) const
  {
    multiply_into(from.values, -1, operation<W>(adjoint), values_, 'N', x, 1);
    multiply_into(from.sizes, 1, operation<double>(adjoint), sizes_, 'N', sizes_of(x), 1);
  }

private:
  Mat<W> values_;
  Mat<double> sizes_;
};

/// Replaces the right-hand sides `x` by solutions, or returns false. `solve(x)` does that roughly,
/// and `subtract(x, residual)` subtracts the left-hand sides.
template <typename W>
bool solve_and_refine(Submatrix<W> const& x, auto const& solve, auto const& subtract)
{
  // A step gains up to 16 digits, and the equations may span the whole range of double.
  constexpr int most_steps = 100;
  auto const tolerance = (4 + std::sqrt(double(x.rows))) * precision_of<double>;
  if (x.columns == 0)
    return true;
  Lapack_session const session;
  auto const b = to_mat(x.to_read());
  solve(x);
  for (int step = 0; step != most_steps; ++step)
  {
    auto const residual = to_mat(b.to_read());
    auto const sizes = sizes_of(b);
    subtract(x, Residual<W>{residual, sizes});
    bool holds = true;
    for (std::int64_t j = 0; j != x.columns; ++j)
    {
      // A right-hand side that is not finite shows in its solution.
      bool const is_exempt = !std::isfinite(largest_part(b.column(j)));
      if (!is_exempt && !std::isfinite(largest_part(sizes.column(j))))
        return false;
      for (std::int64_t i = 0; i != x.rows; ++i)
        // To correct the rounding errors of large equations would drown the small ones again.
        if (is_exempt || std::abs(residual(i, j)) <= tolerance * sizes(i, j))
          residual(i, j) = 0;
        else
          holds = false;
    }
    if (holds)
      return true;
    solve(residual);
    for (std::int64_t j = 0; j != x.columns; ++j)
      for (std::int64_t i = 0; i != x.rows; ++i)
        x(i, j) += residual(i, j);
  }
  return false;
}

} // namespace vsip::impl::solvers
