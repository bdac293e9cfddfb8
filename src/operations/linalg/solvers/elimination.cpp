#include "operations/linalg/solvers/elimination.hpp"

#include "operations/linalg/solvers/rank.hpp"

namespace vsip::impl::solvers
{

template <typename W>
bool Elimination<W>::decompose(Host_matrix<W> const& a, double precision)
{
  constexpr int most_improvements = 3;
  Lapack_session const session;
  load(a);
  auto const n = lu_.rows;
  for (int round = 0;; ++round)
  {
    auto const sum_of_squares = apply_scales();
    if (!std::isfinite(sum_of_squares))
      return false;
    if (factor_stably(a) &&
        is_regular<W>(n, rank_threshold(precision, n, n, sum_of_squares),
                      [&](bool adjoint, Submatrix<W> const& x) { solve_scaled(adjoint, x); }))
      return true;
    if (round == most_improvements || !improve_scales(a))
      return false;
  }
}

template <typename W>
void Elimination<W>::solve(bool adjoint, Submatrix<W> const& x) const
{
  scale_rows(x, adjoint ? column_scales_ : row_scales_);
  solve_scaled(adjoint, x);
  scale_rows(x, adjoint ? row_scales_ : column_scales_);
}

template <typename W>
std::vector<int> Elimination<W>::pivots_of(Host_matrix<W> const& a, bool scaled)
{
  Lapack_session const session;
  Elimination tall;
  tall.load(a);
  if (scaled)
    tall.apply_scales();
  tall.eliminate();
  return tall.swaps_;
}

template <typename W>
void Elimination<W>::load(Host_matrix<W> const& a)
{
  lu_ = to_mat(a);
  swaps_.resize(lu_.columns);
  row_scales_.assign(lu_.rows, 1);
  column_scales_.resize(lu_.columns);
  equilibrate(lu_, row_scales_, column_scales_);
}

template <typename W>
double Elimination<W>::apply_scales()
{
  double sum_of_squares = 0;
  for (std::int64_t j = 0; j != lu_.columns; ++j)
    sum_of_squares += scale_values(lu_.column(j), column_scales_[j], row_scales_.data());
  return sum_of_squares;
}

template <typename W>
bool Elimination<W>::eliminate()
{
  auto const m = lu_.rows;
  auto const n = lu_.columns;
  std::int64_t const width = n > 512 ? 128 : 64;
  bool has_pivots = true;
  auto const factor = [&](Range panel) {
    auto const [k, end] = panel;
    int status = 0;
    lapack<W>(Routine::getrf, m - k, end - k, lu_.part(k, k, m - k, end - k), &swaps_[k], &status);
    for (auto i = k; i != end; ++i)
      swaps_[i] += int(k) - 1;
    has_pivots = has_pivots && status == 0;
    return true;
  };
  auto const update = [&](Range panel, Range columns) {
    auto const [k, end] = panel;
    auto const x = lu_.some_columns(columns.first, columns.end - columns.first);
    auto const top = x.some_rows(k, end - k);
    swap_rows(x, swaps_, panel);
    solve_triangle('L', false, 'U', lu_.part(k, k, end - k, end - k), top);
    multiply_into(x.some_rows(end, m - end), -1, 'N', lu_.part(end, k, m - end, end - k), 'N', top,
                  1);
  };
  factor_by_panels(lu_, width, factor, update);
  for (auto end = width; end < n; end += width)
    swap_rows(lu_.some_columns(end - width, width), swaps_, {end, n});
  return has_pivots;
}

template <typename W>
bool Elimination<W>::factor_stably(Host_matrix<W> const& a)
{
  // Values can double at each step, and the errors with them. In a random matrix they stay below n.
  auto const most_growth = 16 * double(lu_.rows);
  qr_.reset();
  bool const has_pivots = eliminate();
  if (largest_part(lu_) <= most_growth)
    return has_pivots;
  read_values(a, lu_);
  apply_scales();
  qr_.emplace(to_mat(lu_.to_read()));
  return qr_->has_pivots();
}

template <typename W>
void Elimination<W>::solve_scaled(bool adjoint, Submatrix<W> const& x) const
{
  if (qr_)
  {
    if (!adjoint)
      qr_->apply_q(true, x);
    qr_->solve_r(adjoint, x);
    if (adjoint)
      qr_->apply_q(false, x);
    return;
  }
  for_each_tile(x, x.rows, [&](std::int64_t first, std::int64_t width) {
    auto const tile = x.some_columns(first, width);
    if (!adjoint)
    {
      swap_rows(tile, swaps_, {0, x.rows});
      solve_triangle('L', false, 'U', lu_, tile);
      solve_triangle('U', false, 'N', lu_, tile);
      return;
    }
    solve_triangle('U', true, 'N', lu_, tile);
    solve_triangle('L', true, 'U', lu_, tile);
    unswap_rows(tile, swaps_);
  });
}

/// Rows and columns of equal size can still hide bad units, above all in a sparse matrix. The row
/// scales that give the least condition number are the dominant left eigenvector of |A| |inverse|.
template <typename W>
bool Elimination<W>::improve_scales(Host_matrix<W> const& a)
{
  constexpr int power_steps = 8;
  constexpr double notable_change = 8;
  auto const n = lu_.rows;
  for (std::int64_t i = 0; i != n; ++i)
    if (lu_(i, i) == W())
      lu_(i, i) = precision_of<double>;
  auto const inverse = identity<W>(n, n);
  solve_scaled(false, inverse);
  read_values(a, lu_);
  apply_scales();

  Scales weights(n, 1);
  for (int step = 0; step != power_steps; ++step)
  {
    weights = weighted_sums(weighted_sums(weights, lu_), inverse);
    auto const largest = largest_part<double>(weights);
    if (largest == 0 || !std::isfinite(largest))
      return false;
    for (auto& weight : weights)
      weight /= largest;
  }

  auto const before = row_scales_;
  for (std::int64_t i = 0; i != n; ++i)
    row_scales_[i] *= weights[i];
  read_values(a, lu_);
  equilibrate(lu_, row_scales_, column_scales_);
  for (std::int64_t i = 0; i != n; ++i)
    weights[i] = row_scales_[i] / before[i];
  return spread_of(weights) > notable_change;
}

template class Elimination<double>;
template class Elimination<complex<double>>;

} // namespace vsip::impl::solvers
