// [math.solvers.lu]
#pragma once

#include <vsip/impl/solvers/solution.hpp>

namespace vsip
{
namespace impl
{

/// The compiled part of lud.
template <typename W>
class Lu
{
public:
  explicit Lu(length_type length);

  length_type length() const { return length_; }
  bool decompose(Host_matrix<W> const& a, double precision);
  Solution<2, W> solve(mat_op_type, Host_matrix<W> const& b) const;

private:
  struct Factors;

  length_type length_;
  /// Never modified, so copies share them.
  std::shared_ptr<Factors const> factors_;
};

} // namespace impl

/// Solves op(A) X = B for a square A.
template <typename T = VSIP_DEFAULT_VALUE_TYPE, return_mechanism_type = by_value>
class lud
{
  static_assert(impl::Floating<T>, "lud takes float or double values, real or complex");

public:
  lud(length_type length) : lu_(length) {}

  length_type length() const { return lu_.length(); }

  /// False if `a` is singular or not finite.
  template <typename Block>
  bool decompose(const_Matrix<T, Block> const& a)
  {
    return lu_.decompose(impl::host_matrix(a), impl::precision_of<T>);
  }

  template <mat_op_type Op, typename Block>
  Matrix<T> solve(const_Matrix<T, Block> const& b) const
  {
    return lu_.solve(Op, impl::host_matrix(b)).template as_view<T>();
  }

  template <mat_op_type Op, typename Block0, typename Block1>
  bool solve(const_Matrix<T, Block0> const& b, Matrix<T, Block1> x) const
  {
    return lu_.solve(Op, impl::host_matrix(b)).store_in(x);
  }

private:
  impl::Lu<impl::Wide<T>> lu_;
};

} // namespace vsip
