// Gaussian elimination with row interchanges, on a scaled matrix.
#pragma once

#include "operations/linalg/solvers/householder.hpp"
#include "operations/linalg/solvers/scaling.hpp"

namespace vsip::impl::solvers
{

/// Step i swaps row i with row `swaps[i]`.
template <typename W>
void swap_rows(Submatrix<W> const& x, std::vector<int> const& swaps, Range steps)
{
  for (std::int64_t j = 0; j != x.columns; ++j)
  {
    W* const column = &x(0, j);
    for (auto i = steps.first; i != steps.end; ++i)
      std::swap(column[i], column[swaps[i]]);
  }
}

/// Undoes all the steps.
template <typename W>
void unswap_rows(Submatrix<W> const& x, std::vector<int> const& swaps)
{
  for (std::int64_t j = 0; j != x.columns; ++j)
    for (auto i = std::ssize(swaps); i-- != 0;)
      std::swap(x(i, j), x(swaps[i], j));
}

/// Of diag(row_scales) A diag(column_scales), so that units do not decide the rank.
template <typename W>
class Elimination
{
public:
  /// False unless the square `a` is finite, and regular at that precision.
  bool decompose(Host_matrix<W> const& a, double precision);
  /// Multiplies x by the inverse of A, or by its adjoint.
  void solve(bool adjoint, Submatrix<W> const& x) const;
  /// How far apart the scales of the rows, or of the columns, are.
  double spread() const { return std::max(spread_of(row_scales_), spread_of(column_scales_)); }

  /// The swaps that elimination makes in a finite matrix with at least as many rows as columns.
  /// They pick rows that are about as independent as any.
  static std::vector<int> pivots_of(Host_matrix<W> const& a, bool scaled);

private:
  /// Reads `a` into `lu_`, and chooses the scales.
  void load(Host_matrix<W> const& a);
  /// Scales `lu_`, and returns the sum of its squared magnitudes.
  double apply_scales();
  /// False if a pivot is zero.
  bool eliminate();
  /// The same, but it turns to reflections if elimination is unstable. It may read `a` again.
  bool factor_stably(Host_matrix<W> const& a);
  void solve_scaled(bool adjoint, Submatrix<W> const& x) const;
  /// Reads `a` again. False if it finds no scales that differ much from these.
  bool improve_scales(Host_matrix<W> const& a);

  Scales row_scales_;
  Scales column_scales_;
  Mat<W> lu_;
  /// Step i swapped row i with this one.
  std::vector<int> swaps_;
  /// Takes the place of `lu_` and `swaps_` if elimination was unstable.
  std::optional<Householder<W>> qr_;
};

} // namespace vsip::impl::solvers
