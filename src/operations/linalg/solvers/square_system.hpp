// Solves with a square matrix in any units.
#pragma once

#include "operations/linalg/solvers/elimination.hpp"
#include "operations/linalg/solvers/refinement.hpp"

namespace vsip::impl::solvers
{

/// Elimination is accurate only beside the largest scaled unknown. So if the scales differ widely,
/// this keeps the matrix and refines each solution.
template <typename W>
class Square_system
{
public:
  /// False unless `a` is finite, and regular at that precision.
  bool decompose(Host_matrix<W> const& a, double precision);
  /// Multiplies x by the inverse of A, or by its adjoint. False if it finds no accurate solution.
  [[nodiscard]] bool solve(bool adjoint, Submatrix<W> const& x) const;

private:
  void solve_roughly(bool adjoint, Submatrix<W> const& x) const;

  Elimination<W> factors_;
  std::optional<Coefficients<W>> matrix_;
  /// The powers of two that scaled A before `factors_` saw it. Usually there are none.
  std::vector<int> row_powers_;
  std::vector<int> column_powers_;
};

} // namespace vsip::impl::solvers
