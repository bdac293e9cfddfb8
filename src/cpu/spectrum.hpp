// The eigensystem or the singular values of one small matrix, in double precision.
#pragma once

#include "ir/primitives/decompose.hpp"

#include <vector>

namespace vsip::impl::cpu
{

/// W is double or complex<double>.
template <typename W>
class Spectrum
{
public:
  /// The matrix has at least as many rows as columns.
  Spectrum(primitive::Decompose::Result, std::int64_t rows, std::int64_t columns);

  /// Set them all before each decompose(). Of a Hermitian matrix, the diagonal must be real and the
  /// upper triangle zero.
  W& entry(std::int64_t i, std::int64_t j) { return column(j)[i]; }

  /// Returns false if the matrix is not finite, or the iteration does not converge.
  bool decompose();

  /// Eigenvalues rise, and singular values fall. It may be infinite.
  double value(std::int64_t n) const;
  W const* vector(std::int64_t n) { return column(sorted_[n]); }

private:
  /// H = I - tau v herm(v), with v(0) = 1. Then herm(H) x is zero but for its first entry, beta.
  struct Reflection
  {
    W tau;
    double beta;
  };

  /// Replaces x with v.
  static Reflection find_reflection(W* x, std::int64_t count);

  W* column(std::int64_t j) { return matrix_.data() + j * rows_; }

  static bool run(Spectrum*);
  bool scale_matrix();
  void reflect_columns(std::int64_t k, std::int64_t first_row, W tau);
  void reduce_to_tridiagonal();
  void form_q();
  void reduce_to_bidiagonal();
  bool diagonalise();
  void sweep(std::int64_t first, std::int64_t last);

  primitive::Decompose::Result result_;
  std::int64_t rows_;
  std::int64_t columns_;
  /// By columns.
  std::vector<W> matrix_;
  /// The power of two that was taken out of it.
  int exponent_ = 0;
  std::vector<W> taus_;
  std::vector<W> row_;
  std::vector<W> product_;
  // The tridiagonal matrix.
  std::vector<double> diagonal_;
  std::vector<double> beside_;
  /// The places on the diagonal, in rising order of their values.
  std::vector<std::int64_t> sorted_;
};

} // namespace vsip::impl::cpu
