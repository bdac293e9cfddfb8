// [math.solvers.toeplitz]
#pragma once

#include <vsip/impl/solvers/solution.hpp>

namespace vsip
{
namespace impl
{

template <typename W>
Solution<1, W> solve_toeplitz(Packed<1, W> const& first_row, Packed<1, W> const& b,
                              double precision);

} // namespace impl

/// Solves T x = b for the Hermitian Toeplitz matrix with that first row. Throws computation_error
/// unless it is positive definite. The workspace is not used.
template <typename T, typename Block0, typename Block1, typename Block2, typename Block3>
Vector<T, Block3> toepsol(const_Vector<T, Block0> const& first_row,
                          const_Vector<T, Block1> const& b, Vector<T, Block2> /*workspace*/,
                          Vector<T, Block3> x)
{
  static_assert(impl::Floating<T>, "toepsol takes float or double values, real or complex");
  return impl::solve_toeplitz(impl::pack(first_row), impl::pack(b), impl::precision_of<T>)
      .store_or_throw(x);
}

template <typename T, typename Block0, typename Block1, typename Block2>
Vector<T> toepsol(const_Vector<T, Block0> const& first_row, const_Vector<T, Block1> const& b,
                  Vector<T, Block2> workspace)
{
  return vsip::toepsol(first_row, b, workspace, Vector<T>(b.size()));
}

} // namespace vsip
