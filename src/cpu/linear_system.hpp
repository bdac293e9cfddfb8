// One system of a primitive::Solve, in double precision.
#pragma once

#include "ir/primitive.hpp"

#include <vector>

namespace vsip::impl::cpu
{

/// W is double or complex<double>.
template <typename W>
class Linear_system
{
public:
  Linear_system(primitive::Solve const&, std::int64_t columns);

  /// A row of A, followed by that of B. Set them all before each solve().
  W* row(std::int64_t i) { return system_.data() + i * width_; }

  /// If a pivot fails, some of the solution is NaN.
  void solve();

  /// A row of X.
  W* solution(std::int64_t i) { return factor_row(i) + columns_; }

private:
  W* factor_row(std::int64_t i) { return factor_.data() + i * width_; }
  double inverse_root(double pivot, double before) const;

  static void run(Linear_system*);
  void factorise_by_cholesky();
  void scale_columns();
  void factorise_by_gram_schmidt();
  void substitute_back();
  void unscale_solution();

  primitive::Solve::Method method_;
  double tolerance_;
  std::int64_t rows_;
  std::int64_t columns_;
  std::int64_t width_;
  std::vector<W> system_;
  /// The upper triangle R with its diagonal inverted, and beside it the Y that has R X = Y.
  std::vector<W> factor_;
  /// For each column, the power of two that QR multiplied it by.
  std::vector<double> scales_;
};

} // namespace vsip::impl::cpu
