// chold: A = L herm(L).

#include "operations/linalg/solvers/algebra.hpp"
#include "operations/linalg/solvers/rank.hpp"

#include <vsip/impl/solvers/cholesky.hpp>

namespace vsip::impl::solvers
{

/// Of diag(scales) conj(A) diag(scales), whose diagonal is near 1. No other scales give a much
/// smaller condition number. LAPACK reads the transpose, which is conj(A), so its halves are
/// swapped.
template <typename W>
struct Cholesky_root
{
  Cholesky_root(mat_uplo uplo, std::int64_t n) : is_lower(uplo == upper), scales(n), root(n, n) {}

  bool decompose(Host_matrix<W> const& a, double precision)
  {
    auto const n = root.rows;
    for (std::int64_t j = 0; j != n; ++j)
    {
      auto const first = is_lower ? j : 0;
      read_values(a, root.part(first, j, is_lower ? n - j : j + 1, 1), first, j);
      if (!(std::real(root(j, j)) > 0))
        return false;
      scales[j] = unit_scale(std::sqrt(std::real(root(j, j))));
    }
    double sum_of_squares = 0;
    for (std::int64_t j = 0; j != n; ++j)
    {
      auto const first = is_lower ? j + 1 : 0;
      auto const beside = root.column(j).subspan(first, is_lower ? n - first : j);
      auto const diagonal = std::real(root(j, j)) * scales[j] * scales[j];
      root(j, j) = diagonal;
      sum_of_squares +=
          diagonal * diagonal + 2 * scale_values(beside, scales[j], scales.data() + first);
    }
    Lapack_session const session;
    return std::isfinite(sum_of_squares) &&
           factor_by_panels(
               root, n > 512 ? 128 : 64, [&](Range panel) { return factor(panel); },
               [&](Range panel, Range columns) { update(panel, columns); }) &&
           is_regular<W>(n, rank_threshold(precision, n, n, sum_of_squares),
                         [&](bool, Submatrix<W> const& x) { solve_scaled(x); });
  }

  void solve_scaled(Submatrix<W> const& x) const
  {
    for_each_tile(x, x.rows, [&](std::int64_t first, std::int64_t width) {
      solve_triangle(half(), !is_lower, 'N', root, x.some_columns(first, width));
      solve_triangle(half(), is_lower, 'N', root, x.some_columns(first, width));
    });
  }

  char half() const { return is_lower ? 'L' : 'U'; }

  /// A part of the lower half, or its mirror image in the upper one.
  Submatrix<W> part(Range rows, Range columns) const
  {
    if (!is_lower)
      std::swap(rows, columns);
    return root.part(rows.first, columns.first, rows.end - rows.first, columns.end - columns.first);
  }

  bool factor(Range panel) const
  {
    auto const corner = part(panel, panel);
    int status = 0;
    lapack<W>(Routine::potrf, half(), corner.rows, corner, &status);
    if (status == 0 && panel.end != root.rows)
    {
      auto const rest = part({panel.end, root.rows}, panel);
      lapack<W>(Routine::trsm, is_lower ? 'R' : 'L', half(), operation<W>(true), 'N', rest.rows,
                rest.columns, W(1), corner, rest);
    }
    return status == 0;
  }

  void update(Range panel, Range columns) const
  {
    auto const beside = part(columns, panel);
    lapack<W>(Routine::herk, half(), operation<W>(!is_lower), columns.end - columns.first,
              panel.end - panel.first, -1.0, beside, 1.0, part(columns, columns));
    if (columns.end == root.rows)
      return;
    Range const below{columns.end, root.rows};
    if (is_lower)
      multiply_into(part(below, columns), -1, 'N', part(below, panel), 'C', beside, 1);
    else
      multiply_into(part(below, columns), -1, 'C', beside, 'N', part(below, panel), 1);
  }

  bool is_lower;
  Scales scales;
  Mat<W> root;
};

} // namespace vsip::impl::solvers

namespace vsip::impl
{

using namespace solvers;

template <typename W>
struct Cholesky<W>::Factors : Cholesky_root<W>
{
  using Cholesky_root<W>::Cholesky_root;
};

template <typename W>
Cholesky<W>::Cholesky(mat_uplo uplo, length_type length) : uplo_(uplo), length_(length)
{
  require_positive("chold", {length, length});
  require_lapack();
}

template <typename W>
bool Cholesky<W>::decompose(Host_matrix<W> const& a, double precision)
{
  require_sizes("chold::decompose", a.sizes, {length_, length_});
  factors_.reset();
  auto factors = std::make_shared<Factors>(uplo_, length_);
  if (factors->decompose(transpose_of(a), precision))
    factors_ = std::move(factors);
  return factors_ != nullptr;
}

template <typename W>
Solution<2, W> Cholesky<W>::solve(Host_matrix<W> const& b) const
{
  constexpr auto call = "chold::solve";
  require_rows(call, b.sizes, length_);
  if (!factors_)
    return {call, std::nullopt};
  return {call, product(mat_conj, mat_lside, b, [&](bool, Mat<W>& x) {
            scale_rows(x, factors_->scales);
            factors_->solve_scaled(x);
            scale_rows(x, factors_->scales);
          })};
}

template class Cholesky<double>;
template class Cholesky<complex<double>>;

} // namespace vsip::impl
