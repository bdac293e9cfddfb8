#include "operations/linalg/solvers/square_system.hpp"

namespace vsip::impl::solvers
{
namespace
{

template <typename W>
W times_power_of_two(W value, int power)
{
  if constexpr (Complex<W>)
    return {std::ldexp(value.real(), power), std::ldexp(value.imag(), power)};
  else
    return std::ldexp(value, power);
}

/// Finds the n values, in different rows and columns, with the largest product, which units do not
/// affect. It also finds the powers of two that bring those to 1, and leave none larger.
///
/// This is the Hungarian method. It works on logarithms, since the scales may not fit in a double.
class Matching
{
public:
  explicit Matching(Mat<double> sizes)
    : n_(sizes.rows), costs_(std::move(sizes)), rows_(n_ + 1), columns_(n_), column_of_(n_ + 1, -1)
  {
    for (std::int64_t j = 0; j != n_; ++j)
      for (auto& value : costs_.column(j))
        value = -std::log2(value);
  }

  /// False if every such product is zero.
  bool find_powers(std::vector<int>& row_powers, std::vector<int>& column_powers)
  {
    for (std::int64_t j = 0; j != n_; ++j)
      if (!add(j))
        return false;
    for (std::int64_t i = 0; i != n_; ++i)
    {
      row_powers.push_back(int(std::lround(rows_[i])));
      column_powers.push_back(int(std::lround(columns_[i])));
    }
    return true;
  }

private:
  /// Makes the cheapest chain of exchanges that ends in a free row. Row n stands for its start.
  bool add(std::int64_t column)
  {
    constexpr auto infinity = std::numeric_limits<double>::infinity();
    std::vector<double> slack(n_, infinity);
    std::vector<char> reached(n_ + 1);
    std::vector<std::int64_t> previous(n_);
    auto row = n_;
    for (column_of_[n_] = column; column_of_[row] >= 0;)
    {
      reached[row] = 1;
      auto const from = row;
      auto const j = column_of_[from];
      auto least = infinity;
      for (std::int64_t i = 0; i != n_; ++i)
      {
        if (reached[i] != 0)
          continue;
        if (auto const cost = costs_(i, j) - rows_[i] - columns_[j]; cost < slack[i])
          std::tie(slack[i], previous[i]) = std::pair(cost, from);
        // Among equals, a free row ends the search.
        if (slack[i] < least || (slack[i] == least && column_of_[i] < 0))
          std::tie(least, row) = std::pair(slack[i], i);
      }
      if (least == infinity)
        return false;
      for (std::int64_t i = 0; i <= n_; ++i)
        if (reached[i] != 0)
        {
          rows_[i] -= least;
          columns_[column_of_[i]] += least;
        }
        else
          slack[i] -= least;
    }
    for (; row != n_; row = previous[row])
      column_of_[row] = column_of_[previous[row]];
    return true;
  }

  std::int64_t n_;
  Mat<double> costs_;
  std::vector<double> rows_;
  std::vector<double> columns_;
  std::vector<std::int64_t> column_of_;
};

/// Whether some size that is not zero would vanish in a sum with the largest.
bool spans_widely(Submatrix<double> const& sizes)
{
  auto const limit = largest_part(sizes) * precision_of<double>;
  for (std::int64_t j = 0; j != sizes.columns; ++j)
    if (std::ranges::any_of(sizes.column(j),
                            [&](double size) { return size != 0 && size < limit; }))
      return true;
  return false;
}

} // namespace

template <typename W>
bool Square_system<W>::decompose(Host_matrix<W> const& a, double precision)
{
  // With scales further apart, values that matter may have underflowed on the way.
  constexpr double widest_spread = 0x1p400;
  bool const is_regular = factors_.decompose(a, precision);
  auto const spread = is_regular ? factors_.spread() : widest_spread;
  if (spread <= harmless_spread)
    return true;
  matrix_.emplace(to_mat(a));
  if (spread < widest_spread)
    return true;

  auto const scaled = to_mat(a);
  if (!std::isfinite(largest_part(scaled)))
    return false;
  // The matching takes many times as long as the decomposition, so most singular matrices skip it.
  auto const sizes = sizes_of(scaled, 0);
  if ((!is_regular && !spans_widely(sizes)) ||
      !Matching(sizes).find_powers(row_powers_, column_powers_))
    return false;
  for (std::int64_t j = 0; j != scaled.columns; ++j)
    for (std::int64_t i = 0; i != scaled.rows; ++i)
      scaled(i, j) = times_power_of_two(scaled(i, j), row_powers_[i] + column_powers_[j]);
  return factors_.decompose(scaled.to_read(), precision);
}

template <typename W>
bool Square_system<W>::solve(bool adjoint, Submatrix<W> const& x) const
{
  if (!matrix_)
  {
    factors_.solve(adjoint, x);
    return true;
  }
  return solve_and_refine(
      x, [&](Submatrix<W> const& b) { solve_roughly(adjoint, b); },
      [&](Submatrix<W> const& y, Residual<W> const& r) { matrix_->subtract(adjoint, y, r); });
}

template <typename W>
void Square_system<W>::solve_roughly(bool adjoint, Submatrix<W> const& x) const
{
  if (row_powers_.empty())
    return factors_.solve(adjoint, x);
  auto const& before = adjoint ? column_powers_ : row_powers_;
  auto const& after = adjoint ? row_powers_ : column_powers_;
  // Each column's largest scaled value becomes about 1. Refinement restores any that underflow.
  auto const sizes = sizes_of(x, 0);
  std::vector<int> shifts(x.columns, std::numeric_limits<int>::min() / 2);
  for (std::int64_t j = 0; j != x.columns; ++j)
  {
    for (std::int64_t i = 0; i != x.rows; ++i)
      if (sizes(i, j) != 0 && std::isfinite(sizes(i, j)))
        shifts[j] = std::max(shifts[j], std::ilogb(sizes(i, j)) + before[i]);
    for (std::int64_t i = 0; i != x.rows; ++i)
      x(i, j) = times_power_of_two(x(i, j), before[i] - shifts[j]);
  }
  factors_.solve(adjoint, x);
  for (std::int64_t j = 0; j != x.columns; ++j)
    for (std::int64_t i = 0; i != x.rows; ++i)
      x(i, j) = times_power_of_two(x(i, j), after[i] + shifts[j]);
}

template class Square_system<double>;
template class Square_system<complex<double>>;

} // namespace vsip::impl::solvers
