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

/// x[i] is the inverse of a[i], whose order is at most 64. Flag i is false, and x[i] is zero, if
/// a[i] is singular to working precision or either is not finite.
template <vsip::impl::View_of_dim<3> A, vsip::impl::Batch_output<3> X>
vsip::Vector<bool> batch_inverse(A const& a, X const& x)
{
  using namespace vsip::impl;
  return decompose_batch<typename X::value_type>(submit_batch_inverse, a, x);
}

/// values[i] has the singular values of a[i], in falling order. The shorter side of a[i] is at most
/// 64. Flag i is false, and values[i] is zero, unless both are finite.
template <vsip::impl::View_of_dim<3> A, vsip::impl::Real_batch_output Values>
vsip::Vector<bool> batch_singular_values(A const& a, Values const& values)
{
  using namespace vsip::impl;
  return decompose_batch<Decomposed_as<A, Values>>(submit_batch_singular_values, a, values);
}

/// values[i] has the rising eigenvalues of a Hermitian a[i], given by its lower triangle. Its order
/// is at most 64. Flag i is false, and values[i] is zero, unless both are finite.
template <vsip::impl::View_of_dim<3> A, vsip::impl::Real_batch_output Values>
vsip::Vector<bool> batch_hermitian_eigen(A const& a, Values const& values)
{
  using namespace vsip::impl;
  return decompose_batch<Decomposed_as<A, Values>>(submit_batch_eigenvalues, a, values);
}

/// Also gives orthonormal columns, with a[i] = vectors[i] diag(values[i]) herm(vectors[i]). They
/// are zero if flag i is false. The two outputs have the same precision, and must not overlap.
template <vsip::impl::View_of_dim<3> A, vsip::impl::Real_batch_output Values,
          vsip::impl::Batch_output<3> Vectors>
  requires std::same_as<typename Values::value_type,
                        vsip::impl::Real_of<typename Vectors::value_type>>
vsip::Vector<bool> batch_hermitian_eigen(A const& a, Values const& values, Vectors const& vectors)
{
  using namespace vsip::impl;
  auto const submit = [&](Formula const& matrices, Region const& columns, Storage& solved) {
    with_region(values, [&](Region const& region) {
      submit_batch_eigenvectors(matrices, region, columns, solved);
    });
  };
  return decompose_batch<typename Vectors::value_type>(submit, a, vectors);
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
