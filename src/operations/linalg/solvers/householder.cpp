#include "operations/linalg/solvers/householder.hpp"

namespace vsip::impl::solvers
{
namespace
{

constexpr std::int64_t widest_panel = 64;

std::int64_t panel_width(std::int64_t columns)
{
  return columns > 512 ? widest_panel : columns > 128 ? 32 : std::min<std::int64_t>(columns, 16);
}

} // namespace

template <typename W>
Householder<W>::Householder(Mat<W> a)
  : factors_(std::move(a)), triangles_(panel_width(factors_.columns), factors_.columns)
{
  auto const factor = [&](Range panel) {
    auto const [k, end] = panel;
    auto const v = factors_.part(k, k, factors_.rows - k, end - k);
    auto const t = triangles_.some_columns(k, end - k);
    int status = 0;
    // The recursive routine makes many small calls, which pay only on a large panel.
    if (v.rows * v.columns * parts_per_value<W> > 4096)
      lapack<W>(Routine::geqrt3, v.rows, v.columns, v, t, &status);
    else
    {
      std::array<W, widest_panel + 1> taus;
      std::array<W, widest_panel + 1> work;
      lapack<W>(Routine::geqr2, v.rows, v.columns, v, taus.data(), work.data(), &status);
      lapack<W>(Routine::larft, 'F', 'C', v.rows, v.columns, v, taus.data(), t);
    }
    return true;
  };
  Lapack_session const session;
  factor_by_panels(
      factors_, panel_width(factors_.columns), factor, [&](Range panel, Range columns) {
        reflect(panel, true, factors_.some_columns(columns.first, columns.end - columns.first));
      });
}

template <typename W>
void Householder<W>::apply_q(bool adjoint, Submatrix<W> const& x) const
{
  auto const n = factors_.columns;
  auto const width = panel_width(n);
  auto const panels = (n + width - 1) / width;
  for_each_tile(x, 2 * n, [&](std::int64_t first, std::int64_t count) {
    for (std::int64_t step = 0; step != panels; ++step)
    {
      auto const k = (adjoint ? step : panels - 1 - step) * width;
      reflect({k, std::min(k + width, n)}, adjoint, x.some_columns(first, count));
    }
  });
}

template <typename W>
void Householder<W>::solve_r(bool adjoint, Submatrix<W> const& x) const
{
  for_each_tile(x, x.rows / 2, [&](std::int64_t first, std::int64_t width) {
    solve_triangle('U', adjoint, 'N', r(), x.some_columns(first, width));
  });
}

template <typename W>
bool Householder<W>::has_pivots() const
{
  for (std::int64_t j = 0; j != factors_.columns; ++j)
    if (factors_(j, j) == W())
      return false;
  return true;
}

template <typename W>
void Householder<W>::reflect(Range panel, bool adjoint, Submatrix<W> const& x) const
{
  auto const [k, end] = panel;
  auto const height = x.rows - k;
  Mat<W> const work(x.columns, end - k);
  lapack<W>(Routine::larfb, 'L', operation<W>(adjoint), 'F', 'C', height, x.columns, end - k,
            factors_.part(k, k, height, end - k), triangles_.some_columns(k, end - k),
            x.some_rows(k, height), work);
}

template class Householder<double>;
template class Householder<complex<double>>;

} // namespace vsip::impl::solvers
