// [math.solvers.cholesky]
#pragma once

#include <vsip/impl/solvers/solution.hpp>

namespace vsip
{

enum mat_uplo { lower, upper };

namespace impl
{

/// The compiled part of chold.
template <typename W>
class Cholesky
{
public:
  Cholesky(mat_uplo, length_type length);

  mat_uplo uplo() const { return uplo_; }
  length_type length() const { return length_; }
  bool decompose(Host_matrix<W> const& a, double precision);
  Solution<2, W> solve(Host_matrix<W> const& b) const;

private:
  struct Factors;

  mat_uplo uplo_;
  length_type length_;
  /// Never modified, so copies share them.
  std::shared_ptr<Factors const> factors_;
};

} // namespace impl

/// Solves A X = B for a Hermitian positive definite A, given by one of its triangles.
template <typename T = VSIP_DEFAULT_VALUE_TYPE, return_mechanism_type = by_value>
class chold
{
  static_assert(impl::Floating<T>, "chold takes float or double values, real or complex");

public:
  chold(mat_uplo uplo, length_type length) : cholesky_(uplo, length) {}

  mat_uplo uplo() const { return cholesky_.uplo(); }
  length_type length() const { return cholesky_.length(); }

  /// False unless `a` is finite and positive definite.
  template <typename Block>
  bool decompose(const_Matrix<T, Block> const& a)
  {
    return cholesky_.decompose(impl::host_matrix(a), impl::precision_of<T>);
  }

  template <typename Block>
  Matrix<T> solve(const_Matrix<T, Block> const& b) const
  {
    return cholesky_.solve(impl::host_matrix(b)).template as_view<T>();
  }

  template <typename Block0, typename Block1>
  bool solve(const_Matrix<T, Block0> const& b, Matrix<T, Block1> x) const
  {
    return cholesky_.solve(impl::host_matrix(b)).store_in(x);
  }

private:
  impl::Cholesky<impl::Wide<T>> cholesky_;
};

} // namespace vsip
