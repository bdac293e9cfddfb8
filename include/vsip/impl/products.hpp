// [math.matvec.dot] to [math.matvec.gem]. A product reads its operands at the call.
#pragma once

#include <vsip/impl/math_enums.hpp>
#include <vsip/impl/operations.hpp>
#include <vsip/impl/reductions.hpp>
#include <vsip/matrix.hpp>

namespace vsip
{
namespace impl
{

template <View V, View W>
void require_equal_lengths(char const* call, V const& v, W const& w)
{
  if (v.size() != w.size()) [[unlikely]]
    reject_unequal(call, v.impl_sizes(), w.impl_sizes());
}

/// The terms of a dot product, in a type that holds them and their sum.
template <typename Multiply, Term A, Term B>
auto products_of(A a, B b)
{
  if constexpr (is_of_narrow<A> || is_of_narrow<B>)
  {
    using Real = Real_of<Sum_type<A, B>>;
    return apply_to_terms<Multiply>(cast_term<Like<typename A::value_type, Real>>(std::move(a)),
                                    cast_term<Like<typename B::value_type, Real>>(std::move(b)));
  }
  else
    return apply_to_terms<Multiply>(std::move(a), std::move(b));
}

template <typename Multiply, View V, View W>
auto dot_product(char const* call, V const& v, W const& w)
{
  require_equal_lengths(call, v, w);
  return vsip::sumval(const_view_of(products_of<Multiply>(v.impl_term(), w.impl_term())));
}

/// The sums along the last dimension.
template <Term Terms>
auto sum_last(char const* call, Terms const& terms)
{
  constexpr dimension_type D = Terms::dim - 1;
  using T = typename Terms::value_type;
  Sizes<D> sizes;
  std::copy_n(terms.impl_sizes().begin(), D, sizes.begin());
  Strided<D, T> sums(sizes);

  if constexpr (Terms::impl_native)
    if (terms.size() >= inline_limit || !host_may_read(terms))
    {
      submit_sum(call, Described(terms), sums.impl_operand());
      return sums;
    }
  if constexpr (!Terms::impl_native)
    trace_host_loop(call, shape_of(terms.impl_sizes()), has_opaque_type<Terms>);
  acquire_leaves(terms);
  for_each_point(sizes, [&](Point<D> const& output) {
    Point<D + 1> at{};
    std::copy_n(output.begin(), D, at.begin());
    Wide_sum<T> sum{};
    for (; at[D] != terms.impl_sizes()[D]; ++at[D])
      sum = fn::add()(sum, convert<Wide_sum<T>>(terms.impl_peek(at)));
    sums.impl_put(output, convert<T>(sum));
  });
  return sums;
}

/// The product of two matrices, or of a matrix and a vector either way round.
template <View A, View B>
auto product(char const* call, A const& a, B const& b)
{
  auto const inner = b.size(0);
  if (a.size(A::dim - 1) != inner)
    reject(call, "cannot multiply size " + to_string(shape_of(a.impl_sizes())) + " by size " +
                     to_string(shape_of(b.impl_sizes())) + ": the inner sizes differ.");
  auto const summed = [&](auto const& left, auto const& right) {
    return const_view_of(sum_last(call, products_of<fn::mul>(left, right)));
  };

  if constexpr (A::dim == 2 && B::dim == 2)
  {
    using T = Sum_type<Term_of<A>, Term_of<B>>;
    Sizes<3> const sizes{a.size(0), b.size(1), inner};
    if constexpr (Strided<2, T>::impl_native)
      if (a.size() * b.size(1) >= inline_limit)
      {
        Strided<2, T> result({sizes[0], sizes[1]});
        submit_product(call, Described(native_input(cast_term<T>(a.impl_term()))),
                       Described(native_input(cast_term<T>(b.impl_term()))), result.impl_region());
        return const_view_of(std::move(result));
      }
    return summed(spread<3>(stored_input(cast_term<T>(a.impl_term())), sizes, {0, 2}),
                  spread<3>(stored_input(cast_term<T>(b.impl_term())), sizes, {2, 1}));
  }
  else if constexpr (A::dim == 2)
    return summed(native_input(a.impl_term()),
                  spread<2>(stored_input(b.impl_term()), a.impl_sizes(), {1}));
  else
    return product(call, b.transpose(), a);
}

template <length_type Order, View A, View B>
auto square_product(char const* call, A const& a, B const& b)
{
  if (a.impl_sizes() != Sizes<2>{Order, Order})
    reject(call, "the first matrix has size " + to_string(shape_of(a.impl_sizes())) +
                     ". Use prod for that.");
  return product(call, a, b);
}

template <mat_op_type Operation, View M>
auto operated(M const& m)
{
  if constexpr (Operation == mat_trans || Operation == mat_herm)
    return operated < Operation == mat_herm ? mat_conj : mat_ntrans > (m.transpose());
  else if constexpr (Operation == mat_conj && Complex<typename M::value_type>)
    return vsip::conj(m);
  else
    return const_view_of(m.impl_term());
}

/// alpha v, as it is now, in the Promotion of all three types. Scaling first keeps the product of
/// large values and a small alpha in range.
template <typename Other, typename Alpha, View V>
auto scaled_factor(Alpha alpha, V const& v)
{
  using Real = Real_of<Promoted<Alpha, typename V::value_type, Other>>;
  return evaluate(apply_to_terms<fn::mul>(
      Constant<Alpha>{alpha}, cast_term<Like<typename V::value_type, Real>>(v.impl_term())));
}

/// c = addend + beta c. As in the BLAS, a beta of zero does not read c, which may hold anything.
template <View Addend, typename Beta, View C>
void accumulate_into(char const* call, Addend const& addend, Beta beta, C& c)
{
  common_sizes(call, c.impl_term(), addend.impl_term());
  if (beta == Beta())
    c = addend;
  else
    c = addend + beta * c;
}

} // namespace impl

/// Conjugates neither vector.
template <typename T0, typename T1, typename Block0, typename Block1>
VSIP_IMPL_FLAT auto dot(const_Vector<T0, Block0> const& v, const_Vector<T1, Block1> const& w)
{
  return impl::dot_product<impl::fn::mul>("dot", v, w);
}

/// Conjugates the second vector.
template <typename T0, typename T1, typename Block0, typename Block1>
VSIP_IMPL_FLAT auto cvjdot(const_Vector<T0, Block0> const& v, const_Vector<T1, Block1> const& w)
{
  return impl::dot_product<impl::fn::jmul>("cvjdot", v, w);
}

/// The transpose.
template <typename T, typename Block>
auto trans(const_Matrix<T, Block> const& m)
{
  return m.transpose();
}

/// The conjugate transpose.
template <typename T, typename Block>
auto herm(const_Matrix<T, Block> const& m)
{
  return impl::operated<mat_herm>(m);
}

/// result(i, j) = alpha v(i) conj(w(j)); the conjugate is taken only if both vectors are complex.
template <impl::Number Alpha, typename T1, typename T2, typename Block1, typename Block2>
auto outer(Alpha alpha, const_Vector<T1, Block1> const& v, const_Vector<T2, Block2> const& w)
{
  using namespace impl;
  Sizes<2> const sizes{v.size(), w.size()};
  using Multiply = std::conditional_t<Complex<T1> && Complex<T2>, fn::jmul, fn::mul>;
  return present(apply_to_terms<Multiply>(spread<2>(scaled_factor<T2>(alpha, v), sizes, {0}),
                                          spread<2>(evaluate(w.impl_term()), sizes, {1})));
}

/// result(i, j) = alpha w(i) v(j).
template <impl::Number Alpha, typename T1, typename T2, typename Block1, typename Block2>
auto kron(Alpha alpha, const_Vector<T1, Block1> const& v, const_Vector<T2, Block2> const& w)
{
  using namespace impl;
  Sizes<2> const sizes{w.size(), v.size()};
  return present(apply_to_terms<fn::mul>(spread<2>(scaled_factor<T2>(alpha, v), sizes, {1}),
                                         spread<2>(evaluate(w.impl_term()), sizes, {0})));
}

/// Block (i, j) of the result is alpha v(i, j) w.
template <impl::Number Alpha, typename T1, typename T2, typename Block1, typename Block2>
auto kron(Alpha alpha, const_Matrix<T1, Block1> const& v, const_Matrix<T2, Block2> const& w)
{
  using namespace impl;
  // The result's rows and columns, each split into a block and a place in it.
  Sizes<4> const sizes{v.size(0), w.size(0), v.size(1), w.size(1)};
  auto const values = apply_to_terms<fn::mul>(spread<4>(scaled_factor<T2>(alpha, v), sizes, {0, 2}),
                                              spread<4>(w.impl_term(), sizes, {1, 3}));
  Strided<2, typename decltype(values)::value_type> result(
      {sizes[0] * sizes[1], sizes[2] * sizes[3]});
  auto const block_rows = static_cast<stride_type>(w.size(0));
  auto const block_columns = static_cast<stride_type>(w.size(1));
  assign(result.impl_map(
             Affine<4, 2>{sizes, {{{0, {block_rows, 1, 0, 0}}, {0, {0, 0, block_columns, 1}}}}}),
         values);
  return const_view_of(std::move(result));
}

/// The product of two matrices, or of a matrix and a vector either way round.
template <impl::View A, impl::View B>
  requires(A::dim + B::dim == 3 || (A::dim == 2 && B::dim == 2))
auto prod(A const& a, B const& b)
{
  return impl::product("prod", a, b);
}

/// As prod, for a 3 x 3 matrix `a`.
template <impl::View_of_dim<2> A, impl::View B>
auto prod3(A const& a, B const& b)
{
  return impl::square_product<3>("prod3", a, b);
}

/// As prod, for a 4 x 4 matrix `a`.
template <impl::View_of_dim<2> A, impl::View B>
auto prod4(A const& a, B const& b)
{
  return impl::square_product<4>("prod4", a, b);
}

// These three transform the second matrix.

/// `a` times the conjugate transpose of `b`.
template <impl::View_of_dim<2> A, impl::View_of_dim<2> B>
auto prodh(A const& a, B const& b)
{
  return impl::product("prodh", a, impl::operated<mat_herm>(b));
}

/// `a` times the conjugate of `b`.
template <impl::View_of_dim<2> A, impl::View_of_dim<2> B>
auto prodj(A const& a, B const& b)
{
  return impl::product("prodj", a, impl::operated<mat_conj>(b));
}

/// `a` times the transpose of `b`.
template <impl::View_of_dim<2> A, impl::View_of_dim<2> B>
auto prodt(A const& a, B const& b)
{
  return impl::product("prodt", a, impl::operated<mat_trans>(b));
}

/// c = alpha OpA(a) OpB(b) + beta c
template <mat_op_type OpA, mat_op_type OpB, impl::View_of_dim<2> A, impl::View_of_dim<2> B,
          typename T, typename Block>
void gemp(impl::Number auto alpha, A const& a, B const& b, impl::Number auto beta,
          Matrix<T, Block> c)
{
  impl::accumulate_into(
      "gemp", alpha * impl::product("gemp", impl::operated<OpA>(a), impl::operated<OpB>(b)), beta,
      c);
}

/// c = alpha OpA(a) + beta c. The synopsis has a second operation, with no matrix to apply it to.
template <mat_op_type OpA, mat_op_type = mat_ntrans, impl::View_of_dim<2> A, typename T,
          typename Block>
void gems(impl::Number auto alpha, A const& a, impl::Number auto beta, Matrix<T, Block> c)
{
  impl::accumulate_into("gems", alpha * impl::operated<OpA>(a), beta, c);
}

} // namespace vsip
