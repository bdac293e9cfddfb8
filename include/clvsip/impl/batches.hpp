// The way from the batched calls of <clvsip/linalg.hpp> to their compiled side.
#pragma once

#include <clvsip/impl/arguments.hpp>
#include <vsip/tensor.hpp>

namespace vsip::impl
{

// These check the sizes. A second input and the output are both of matrices, or both of vectors.

void submit_batch_product(Formula const& a, Formula const& b, Region const& c);
void submit_batch_covariance(Formula const& x, Region const& r);
/// `solved` is a whole storage, with a bool for each matrix.
void submit_batch_cholesky(Formula const& a, Formula const& b, Region const& x, Storage& solved);
void submit_batch_qr(Formula const& a, Formula const& b, Region const& x, Storage& solved);
void submit_batch_inverse(Formula const& a, Region const& x, Storage& solved);
void submit_batch_singular_values(Formula const& a, Region const& values, Storage& solved);
void submit_batch_eigenvalues(Formula const& a, Region const& values, Storage& solved);
void submit_batch_eigenvectors(Formula const& a, Region const& values, Region const& vectors,
                               Storage& solved);

/// Of vectors or of matrices.
template <typename V>
concept Batch = View_of_dim<V, 2> || View_of_dim<V, 3>;

template <typename V, dimension_type D>
concept Batch_output = Writable<V, D, typename V::value_type> && Floating<typename V::value_type>;

template <typename V>
concept Real_batch_output = Batch_output<V, 2> && !Complex<typename V::value_type>;

/// The type in which the matrices of A are decomposed, if the results are real.
template <View A, View Values>
using Decomposed_as = Like<typename A::value_type, typename Values::value_type>;

template <View X>
Vector<bool> solve_batch(auto submit, View auto const& a, View auto const& b, X const& x)
{
  using T = typename X::value_type;
  auto const matrices = input_as<T>(a);
  auto const right_sides = input_as<T>(b);
  Vector<bool> solved(a.size(0));
  with_region(x, [&](Region const& output) {
    submit(Described(matrices), Described(right_sides), output, solved.impl_term().impl_storage());
  });
  return solved;
}

template <typename T>
Vector<bool> decompose_batch(auto const& submit, View auto const& a, View auto const& output)
{
  auto const matrices = input_as<T>(a);
  Vector<bool> solved(a.size(0));
  with_region(output, [&](Region const& region) {
    submit(Described(matrices), region, solved.impl_term().impl_storage());
  });
  return solved;
}

} // namespace vsip::impl
