// qrd, covsol and llsqsol: Householder reflections with no column interchanges.

#include "operations/linalg/solvers/elimination.hpp"
#include "operations/linalg/solvers/householder.hpp"
#include "operations/linalg/solvers/rank.hpp"

#include <vsip/impl/solvers/qr.hpp>

namespace vsip::impl
{

using namespace solvers;

/// Of A diag(column_scales), which has the same Q and whose norms cannot overflow.
template <typename W>
struct Qr<W>::Factors
{
  Factors(Mat<W> scaled, Scales scales) : column_scales(std::move(scales)), qr(std::move(scaled)) {}

  /// Decomposes `a` again if it seems ill-conditioned, and returns whether it has full rank.
  bool settle(Host_matrix<W> const& a, double precision, double sum_of_squares)
  {
    auto const m = std::int64_t(a.sizes[0]);
    auto const n = std::int64_t(a.sizes[1]);
    auto const has_pivots = [&] {
      for (std::int64_t j = 0; j != n; ++j)
        if (qr.r()(j, j) == W())
          return false;
      return true;
    };
    auto const is_regular_at = [&](double assumed) {
      return has_pivots() &&
             is_regular<W>(n, rank_threshold(assumed, m, n, sum_of_squares),
                           [&](bool adjoint, Submatrix<W> const& x) { solve_scaled(adjoint, x); });
    };
    if (is_regular_at(precision_of<float>))
      return true;

    // The rows' units may be to blame. A reflection whose pivot is in a small row drowns that row
    // in the rounding errors of large ones, so take the rows in the order that elimination would.
    auto const scaled = to_mat(a);
    for (std::int64_t j = 0; j != n; ++j)
      scale_values(scaled.column(j), column_scales[j]);
    swaps = Elimination<W>::pivots_of(scaled.to_read());
    auto const ordered = to_mat(scaled.to_read());
    swap_rows(ordered, swaps, {0, n});
    qr = Householder<W>(ordered);
    if (is_regular_at(precision))
      return true;

    // Scaling the rows would change Q and R, so there are two questions: whether these factors are
    // accurate, and whether the data has full rank.
    return has_pivots() && (is_regular_at(0) || inverts(scaled)) &&
           Elimination<W>::has_full_rank(scaled.to_read(), precision);
  }

  /// Multiplies x by the square Q, or by its adjoint.
  void apply_q(bool adjoint, Submatrix<W> const& x) const
  {
    if (adjoint)
      swap_rows(x, swaps, {0, std::ssize(swaps)});
    qr.apply_q(adjoint, x);
    if (!adjoint)
      unswap_rows(x, swaps);
  }

  /// Whether the factors take `scaled` near to the identity, in some units. That holds if there
  /// are weights for the rows of the error that make each column's sum less than its own weight.
  bool inverts(Submatrix<W> const& scaled) const
  {
    constexpr int power_steps = 16;
    constexpr double most_error = 1e-3;
    auto const n = scaled.columns;
    auto const q = identity<W>(scaled.rows, n);
    apply_q(false, q);
    auto const inverse = adjoint_of(q.to_read());
    solve_scaled(false, inverse);
    auto const error = product_of(false, inverse, scaled);
    for (std::int64_t j = 0; j != n; ++j)
      error(j, j) -= 1;

    Scales weights(n, 1);
    for (int step = 0; step != power_steps; ++step)
    {
      auto const sums = weighted_sums(weights, error);
      auto const rounding = weighted_sums(weighted_sums(weights, inverse), scaled);
      bool shrinks = true;
      for (std::int64_t j = 0; j != n; ++j)
      {
        auto const sum = (sums[j] + rank_tolerance(0, scaled.rows) * rounding[j]) / most_error;
        shrinks = shrinks && sum < weights[j];
        weights[j] = sum + 1;
      }
      if (shrinks)
        return true;
    }
    return false;
  }

  /// By the first `width` columns of Q.
  void multiply_by_q(bool adjoint, std::int64_t rows, std::int64_t width, Mat<W>& x) const
  {
    if (x.rows != rows)
    {
      Mat<W> const padded(rows, x.columns);
      copy_values(x, padded);
      for (std::int64_t j = 0; j != x.columns; ++j)
        std::ranges::fill(padded.column(j).subspan(x.rows), W());
      x = padded;
    }
    apply_q(adjoint, x);
    if (adjoint)
      x.rows = width;
  }

  void solve_scaled(bool adjoint, Submatrix<W> const& x) const
  {
    for_each_tile(x, x.rows / 2, [&](std::int64_t first, std::int64_t width) {
      solve_triangle('U', adjoint, 'N', qr.r(), x.some_columns(first, width));
    });
  }

  void solve_r(bool adjoint, Submatrix<W> const& x) const
  {
    if (adjoint)
      scale_rows(x, column_scales);
    solve_scaled(adjoint, x);
    if (!adjoint)
      scale_rows(x, column_scales);
  }

  Scales column_scales;
  /// Made in the rows before `qr` saw them. Usually there are none.
  std::vector<int> swaps;
  Householder<W> qr;
  bool full_rank = false;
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
  require_lapack();
}

template <typename W>
bool Qr<W>::decompose(Host_matrix<W> const& a, double precision)
{
  require_sizes("qrd::decompose", a.sizes, sizes_);
  factors_.reset();
  auto matrix = to_mat(a);
  Scales scales(matrix.columns);
  double sum_of_squares = 0;
  for (std::int64_t j = 0; j != matrix.columns; ++j)
  {
    scales[j] = unit_scale(largest_part(matrix.column(j)));
    sum_of_squares += scale_values(matrix.column(j), scales[j]);
  }
  if (!std::isfinite(sum_of_squares))
    return false;

  Lapack_session const session;
  auto const factors = std::make_shared<Factors>(std::move(matrix), std::move(scales));
  factors->full_rank = factors->settle(a, precision, sum_of_squares);
  factors_ = factors;
  return factors->full_rank;
}

template <typename W>
Solution<2, W> Qr<W>::multiply_by_q(mat_op_type op, product_side_type side,
                                    Host_matrix<W> const& m) const
{
  constexpr auto call = "qrd::prodq";
  if (storage_ == qrd_nosaveq)
    reject(call, "Q is not stored with qrd_nosaveq. Use qrd_saveq1 or qrd_saveq.");
  auto const width = storage_ == qrd_saveq ? sizes_[0] : sizes_[1];
  require_product(call, {sizes_[0], width}, op, side, m.sizes);
  // Q is sound whatever the rank.
  if (!factors_)
    return {call, std::nullopt};
  return {call, product(op, side, m, [&](bool adjoint, Mat<W>& x) {
            factors_->multiply_by_q(adjoint, sizes_[0], width, x);
          })};
}

template <typename W>
Solution<2, W> Qr<W>::solve(char const* call, Host_matrix<W> const& b, length_type rows,
                            auto const& solver) const
{
  require_rows(call, b.sizes, rows);
  if (factors_ && factors_->full_rank)
    return {call, solver()};
  return {call, std::nullopt, "it needs a decomposed matrix with finite, independent columns."};
}

template <typename W>
Solution<2, W> Qr<W>::solve_r(mat_op_type op, Host_matrix<W> const& b, W alpha) const
{
  return solve("qrd::rsol", b, sizes_[1], [&] {
    auto const scaled = to_mat(b);
    for (std::int64_t j = 0; j != scaled.columns; ++j)
      for (auto& value : scaled.column(j))
        value *= alpha;
    return product(op, mat_lside, scaled.to_read(),
                   [&](bool adjoint, Mat<W>& x) { factors_->solve_r(adjoint, x); });
  });
}

template <typename W>
Solution<2, W> Qr<W>::solve_covariance(char const* call, Host_matrix<W> const& b) const
{
  return solve(call, b, sizes_[1], [&] {
    auto x = to_mat(b);
    factors_->solve_r(true, x);
    factors_->solve_r(false, x);
    return x.shared();
  });
}

template <typename W>
Solution<2, W> Qr<W>::solve_least_squares(char const* call, Host_matrix<W> const& b) const
{
  return solve(call, b, sizes_[0], [&] {
    auto x = to_mat(b);
    factors_->multiply_by_q(true, sizes_[0], sizes_[1], x);
    factors_->solve_r(false, x);
    return x.shared();
  });
}

template class Qr<double>;
template class Qr<complex<double>>;

} // namespace vsip::impl
