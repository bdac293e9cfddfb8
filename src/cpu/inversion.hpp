// The inverse of one small matrix, in double precision.
#pragma once

#include <cstdint>
#include <vector>

namespace vsip::impl::cpu
{

/// W is double or complex<double>.
template <typename W>
class Inversion
{
public:
  explicit Inversion(std::int64_t order);

  /// Set them all before each invert().
  W& entry(std::int64_t i, std::int64_t j) { return row(i)[j]; }

  /// Returns the condition number of ir/numerics/pivots.hpp. It is infinite or NaN if a pivot is
  /// zero or the matrix is not finite.
  double invert();

  /// It may be infinite.
  W inverse(std::int64_t i, std::int64_t j) const;

private:
  W* row(std::int64_t i) { return matrix_.data() + i * order_; }

  static double run(Inversion*);
  void equilibrate();
  double norm();
  void eliminate(std::int64_t k);

  std::int64_t order_;
  std::vector<W> matrix_;
  // The powers of two that were taken out.
  std::vector<int> row_exponents_;
  std::vector<int> column_exponents_;
  /// The row of the matrix that is now in each place, and the place of each row.
  std::vector<std::int64_t> rows_;
  std::vector<std::int64_t> places_;
};

} // namespace vsip::impl::cpu
