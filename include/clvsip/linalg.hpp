// Many small matrices in one call, and a Hermitian eigensolver.
//
// A Tensor is a batch of matrices, batch x rows x columns, and a Matrix in the place of one is a
// batch of column vectors. Inputs are converted to the output's value type, and may overlap it.
#pragma once

#include <clvsip/impl/batches.hpp>
#include <vsip/impl/solvers/eigensystem.hpp>
#include <vsip/math.hpp>

namespace clvsip
{

/// c[i] = a[i] b[i]
template <vsip::impl::View_of_dim<3> A, vsip::impl::Batch B, vsip::impl::Batch_output<B::dim> C>
void batch_prod(A const& a, B const& b, C const& c)
{
  using namespace vsip::impl;
  using T = typename C::value_type;
  auto const left = input_as<T>(a);
  auto const right = input_as<T>(b);
  with_region(c, [&](Region const& output) {
    submit_batch_product(Described(left), Described(right), output);
  });
}

/// r[i] = x[i] herm(x[i]) / snapshots, where x is batch x channels x snapshots. No mean is removed.
template <vsip::impl::View_of_dim<3> X, vsip::impl::Batch_output<3> R>
void batch_covariance(X const& x, R const& r)
{
  using namespace vsip::impl;
  auto const snapshots = input_as<typename R::value_type>(x);
  with_region(r,
              [&](Region const& output) { submit_batch_covariance(Described(snapshots), output); });
}

/// Solves a[i] x[i] = b[i] for a Hermitian a[i], given by its lower triangle. Flag i is false, and
/// x[i] is zero, unless a[i] is positive definite and all three are finite.
template <vsip::impl::View_of_dim<3> A, vsip::impl::Batch B, vsip::impl::Batch_output<B::dim> X>
vsip::Vector<bool> batch_cholesky_solve(A const& a, B const& b, X const& x)
{
  return vsip::impl::solve_batch(vsip::impl::submit_batch_cholesky, a, b, x);
}

/// Finds the x[i] that brings a[i] x[i] nearest to b[i]. Flag i is false, and x[i] is zero, unless
/// the columns of a[i] are independent and all three are finite.
template <vsip::impl::View_of_dim<3> A, vsip::impl::Batch B, vsip::impl::Batch_output<B::dim> X>
vsip::Vector<bool> batch_qr_solve(A const& a, B const& b, X const& x)
{
  return vsip::impl::solve_batch(vsip::impl::submit_batch_qr, a, b, x);
}

/// On the host, a = vectors diag(values) herm(vectors) for a Hermitian matrix, given by its lower
/// triangle. The values rise, and the vectors are orthonormal columns. If the triangle is not
/// finite, it returns false and leaves both outputs as they are.
template <vsip::impl::Floating T, typename Block0, typename Block1, typename Block2>
bool hermitian_eigen(vsip::const_Matrix<T, Block0> const& a,
                     vsip::Vector<vsip::impl::Real_of<T>, Block1> const& values,
                     vsip::Matrix<T, Block2> const& vectors)
{
  using namespace vsip::impl;
  Eigensystem<Wide<T>> system(a.impl_sizes(), values.size(), vectors.impl_sizes());
  if (!system.decompose(pack(a)))
    return false;
  assign_on_host(values.impl_term(), cast_term<Real_of<T>>(system.values.term()));
  assign_on_host(vectors.impl_term(), cast_term<T>(system.vectors.term()));
  return true;
}

} // namespace clvsip
