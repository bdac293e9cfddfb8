// qrd, covsol and llsqsol: Householder reflections with no column interchanges.

#include "operations/linalg/solvers/householder.hpp"
#include "operations/linalg/solvers/rank.hpp"
#include "operations/linalg/solvers/square_system.hpp"

#include <vsip/impl/solvers/qr.hpp>

namespace vsip::impl
{

using namespace solvers;

namespace
{

/// The work grows with the cube of this order, and the memory with its square.
constexpr std::int64_t largest_augmented = 2048;

/// Least squares and covariance systems are both r + A x = b and herm(A) r = c, with c or b zero.
/// This is the matrix of those equations. The second has the columns' scales, to keep it in range.
template <typename W>
Mat<W> augmented(Submatrix<W> const& a, Submatrix<W> const& scaled)
{
  auto const m = a.rows;
  auto const n = a.columns;
  auto const result = identity<W>(m + n, m + n);
  for (auto i = m; i != m + n; ++i)
    result(i, i) = 0;
  copy_values(a, result.part(0, m, m, n));
  copy_values(adjoint_of(scaled.to_read()), result.part(m, 0, n, m));
  return result;
}

/// Whether a finite, tall matrix has a regular square of rows.
template <typename W>
bool has_full_rank(Host_matrix<W> const& a, double precision)
{
  auto const rows = to_mat(a);
  swap_rows(rows, Elimination<W>::pivots_of(a, true), {0, rows.columns});
  return Square_system<W>().decompose(rows.some_rows(0, rows.columns).to_read(), precision);
}

} // namespace

/// Of A diag(column_scales), which has the same Q and whose norms cannot overflow.
template <typename W>
struct Qr<W>::Factors
{
  Factors(Mat<W> scaled, Scales scales) : column_scales(std::move(scales)), qr(std::move(scaled)) {}

  /// Decides the rank, and keeps what the solves need if the units may cost digits.
  void settle(Host_matrix<W> const& a, double precision, double sum_of_squares, double row_spread)
  {
    auto const m = std::int64_t(a.sizes[0]);
    auto const n = std::int64_t(a.sizes[1]);
    auto const is_regular_at = [&](double assumed) {
      return qr.has_pivots() &&
             is_regular<W>(n, rank_threshold(assumed, m, n, sum_of_squares),
                           [&](bool adjoint, Submatrix<W> const& x) { qr.solve_r(adjoint, x); });
    };
    has_r = is_regular_at(precision_of<float>);
    if (has_r && spread_of(column_scales) <= harmless_spread &&
        (row_spread <= harmless_spread || is_regular_at(1 / harmless_spread)))
      return;

    auto const scaled = to_mat(a);
    for (std::int64_t j = 0; j != n; ++j)
      scale_values(scaled.column(j), column_scales[j]);
    // The solutions of a square system do not depend on the rows' units, though Q and R do.
    if (m == n)
      use_square(a, precision);
    if (!has_r)
    {
      order_rows(scaled);
      has_r = is_regular_at(precision);
    }
    if (!has_r)
    {
      // Scaling the rows would change Q and R, so there are two questions: whether the data has
      // full rank, and whether these factors are accurate.
      if (m == n ? !square : !has_full_rank(a, precision))
        return;
      may_underflow = true;
      has_r = qr.has_pivots() && (is_regular_at(0) || inverts(scaled));
      if (!has_r && m != n && m + n <= largest_augmented)
        use_square(augmented(to_mat(a), scaled).to_read(), 0);
    }
    if (has_r && !square)
      copies.emplace(Coefficients<W>(to_mat(a)), Coefficients<W>(scaled));
  }

  void use_square(Host_matrix<W> const& a, double precision)
  {
    if (!square.emplace().decompose(a, precision))
      square.reset();
  }

  /// A reflection whose pivot is in a small row drowns that row in the rounding errors of large
  /// ones, so this decomposes again with the rows in the order that elimination would take them.
  void order_rows(Submatrix<W> const& scaled)
  {
    swaps = Elimination<W>::pivots_of(scaled.to_read(), false);
    auto const ordered = to_mat(scaled.to_read());
    swap_rows(ordered, swaps, {0, scaled.columns});
    qr = Householder<W>(ordered);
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
    qr.solve_r(false, inverse);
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

  void solve_r(bool adjoint, Submatrix<W> const& x) const
  {
    if (adjoint)
      scale_rows(x, column_scales);
    qr.solve_r(adjoint, x);
    if (!adjoint)
      scale_rows(x, column_scales);
  }

  bool is_square() const { return qr.rows() == std::ssize(column_scales); }

  bool solve_covariance(Mat<W>& x) const
  {
    if (square && is_square())
      return square->solve(true, x) && square->solve(false, x);
    if (square || copies)
      return solve_augmented(true, x);
    solve_r(true, x);
    solve_r(false, x);
    return true;
  }

  bool solve_least_squares(Mat<W>& x) const
  {
    if (square && is_square())
      return square->solve(false, x);
    if (square || copies)
      return solve_augmented(false, x);
    apply_q(true, x);
    x.rows = std::ssize(column_scales);
    solve_r(false, x);
    return true;
  }

  /// Solves the equations of `augmented`, since refinement of x alone would not converge.
  bool solve_augmented(bool is_covariance, Mat<W>& x) const
  {
    auto const n = std::ssize(column_scales);
    auto const m = qr.rows();
    auto const count = x.columns;
    Mat<W> const both(m + n, count + int(may_underflow));
    for (std::int64_t j = 0; j != both.columns; ++j)
      std::ranges::fill(both.column(j), W());
    for (std::int64_t j = 0; j != count; ++j)
      for (std::int64_t i = 0; i != x.rows; ++i)
        both(is_covariance ? m + i : i, j) = is_covariance ? -x(i, j) * column_scales[i] : x(i, j);
    // Refinement cannot see what underflows in r. An extra column shows how small a solution that
    // can spoil.
    constexpr double probe = 0x1p-600;
    for (std::int64_t i = 0; may_underflow && i != n; ++i)
      both(m + i, count) = probe * std::sqrt(double(i + 2));
    auto const solve = [&](Submatrix<W> const& z) {
      auto const top = z.some_rows(0, m);
      auto const bottom = z.some_rows(m, n);
      apply_q(true, top);
      qr.solve_r(true, bottom);
      for (std::int64_t j = 0; j != z.columns; ++j)
        for (std::int64_t i = 0; i != n; ++i)
        {
          std::swap(top(i, j), bottom(i, j));
          bottom(i, j) -= top(i, j);
        }
      apply_q(false, top);
      solve_r(false, bottom);
    };
    auto const subtract = [&](Submatrix<W> const& z, Residual<W> const& residual) {
      auto const r = z.some_rows(0, m);
      residual.subtract(r);
      copies->first.subtract(false, z.some_rows(m, n), residual.some_rows(0, m));
      copies->second.subtract(true, r, residual.some_rows(m, n));
    };
    if (!(square ? square->solve(false, both) : solve_and_refine(both, solve, subtract)))
      return false;
    x = to_mat(both.part(m, 0, n, count).to_read());
    for (std::int64_t j = 0; may_underflow && j != count; ++j)
    {
      // Refinement leaves such noise in an unknown that is truly zero, too.
      double largest = 0;
      for (std::int64_t i = 0; i != n; ++i)
        largest = std::max(largest, std::abs(x(i, j)) / column_scales[i]);
      for (std::int64_t i = 0; i != n; ++i)
        if (auto const floor =
                std::abs(both(m + i, count)) * (std::numeric_limits<double>::min() / probe);
            x(i, j) != W() && std::abs(x(i, j)) < floor &&
            floor / column_scales[i] > precision_of<double> * largest)
          return false;
    }
    return true;
  }

  Scales column_scales;
  /// Made in the rows before `qr` saw them. Usually there are none.
  std::vector<int> swaps;
  Householder<W> qr;
  /// Whether R is regular and accurate.
  bool has_r = false;
  /// In heavy rows, r can be as small as the square of the light rows' relative size.
  bool may_underflow = false;
  /// Serves the solves in doubtful units. Of A if that is square, and otherwise of `augmented`.
  std::optional<Square_system<W>> square;
  /// Or these serve to refine what `qr` finds: A, and A with the columns' scales.
  std::optional<std::pair<Coefficients<W>, Coefficients<W>>> copies;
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
  Scales row_scales(matrix.rows, 1);
  equilibrate(matrix, row_scales, scales);
  double sum_of_squares = 0;
  for (std::int64_t j = 0; j != matrix.columns; ++j)
    sum_of_squares += scale_values(matrix.column(j), scales[j]);
  if (!std::isfinite(sum_of_squares))
    return false;

  Lapack_session const session;
  auto const factors = std::make_shared<Factors>(std::move(matrix), std::move(scales));
  factors->settle(a, precision, sum_of_squares, spread_of(row_scales));
  factors_ = factors;
  return factors->has_r || factors->square;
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
  if (!factors_ || !(factors_->has_r || factors_->square))
    return {call, std::nullopt, "it needs a decomposed matrix with finite, independent columns."};
  return {call, solver(), no_accurate_solution};
}

template <typename W>
Solution<2, W> Qr<W>::solve_r(mat_op_type op, Host_matrix<W> const& b, W alpha) const
{
  return solve("qrd::rsol", b, sizes_[1], [&]() -> std::optional<Host_matrix<W>> {
    if (!factors_->has_r)
      return std::nullopt;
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
    return factors_->solve_covariance(x) ? std::optional(x.shared()) : std::nullopt;
  });
}

template <typename W>
Solution<2, W> Qr<W>::solve_least_squares(char const* call, Host_matrix<W> const& b) const
{
  return solve(call, b, sizes_[0], [&] {
    auto x = to_mat(b);
    return factors_->solve_least_squares(x) ? std::optional(x.shared()) : std::nullopt;
  });
}

template class Qr<double>;
template class Qr<complex<double>>;

} // namespace vsip::impl
