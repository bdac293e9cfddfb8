// The six view templates, and the way from views to terms and back.
#pragma once

#include <vsip/dense.hpp>
#include <vsip/impl/expression.hpp>
#include <vsip/impl/foreign.hpp>

namespace vsip
{

template <typename T = VSIP_DEFAULT_VALUE_TYPE, typename Block = Dense<1, T>>
class const_Vector;
template <typename T = VSIP_DEFAULT_VALUE_TYPE, typename Block = Dense<1, T>>
class Vector;
template <typename T = VSIP_DEFAULT_VALUE_TYPE, typename Block = Dense<2, T>>
class const_Matrix;
template <typename T = VSIP_DEFAULT_VALUE_TYPE, typename Block = Dense<2, T>>
class Matrix;
template <typename T = VSIP_DEFAULT_VALUE_TYPE, typename Block = Dense<3, T>>
class const_Tensor;
template <typename T = VSIP_DEFAULT_VALUE_TYPE, typename Block = Dense<3, T>>
class Tensor;

namespace impl
{

namespace exposed
{

struct View_tag
{};

} // namespace exposed

template <typename T>
concept View = std::is_base_of_v<View_tag, T>;

template <typename T, dimension_type D>
concept View_of_dim = View<T> && T::dim == D;

template <dimension_type D, typename T, typename Block>
using Const_view_for =
    std::conditional_t<D == 1, const_Vector<T, Block>,
                       std::conditional_t<D == 2, const_Matrix<T, Block>, const_Tensor<T, Block>>>;

template <dimension_type D, typename T, typename Block>
using View_for = std::conditional_t<D == 1, Vector<T, Block>,
                                    std::conditional_t<D == 2, Matrix<T, Block>, Tensor<T, Block>>>;

/// A Vector, Matrix or Tensor with D dimensions and values of type T: an output.
template <typename V, dimension_type D, typename T>
concept Writable = View<V> && std::is_base_of_v<View_for<D, T, typename V::block_type>, V>;

/// What operations return by value.
template <dimension_type D, typename T>
using Result_view = Const_view_for<D, T, Strided<D, T>>;

/// Selects the view constructor that takes a term, or allocates a block.
struct From_handle
{};

template <Term Block>
auto const_view_of(Block term)
{
  return Const_view_for<Block::dim, typename Block::value_type, Block>(
      From_handle(), Block_handle<Block>(std::move(term)));
}

template <Term Block>
auto view_of(Block term)
{
  return View_for<Block::dim, typename Block::value_type, Block>(
      From_handle(), Block_handle<Block>(std::move(term)));
}

template <View V>
using Term_of = std::remove_cvref_t<decltype(std::declval<V const&>().impl_term())>;

/// The view with its values converted to T.
template <typename T, View V>
auto view_as(V const& view)
{
  return const_view_of(cast_term<T>(view.impl_term()));
}

/// An operand of an elementwise function, as a term.
template <typename T>
auto term_of(T const& operand)
{
  if constexpr (View<T>)
    return operand.impl_term();
  else if constexpr (std::is_enum_v<T>)
    return Constant<decltype(+operand)>{+operand};
  else
    return Constant<T>{operand};
}

/// A temporary expression, as a forwarding reference deduces it.
template <typename V>
concept Expiring = View<V> && !std::is_const_v<V> && is_expression<typename V::block_type>;

/// Takes over its counts on the storages, which cost more than a small statement's arithmetic.
template <Expiring V>
auto term_of(V&& operand)
{
  return std::move(operand.block());
}

template <typename Owner, typename T>
Constant<T> term_of(Element_proxy<Owner, T> const& element)
{
  return {element};
}

template <template <typename, typename> class V>
inline constexpr dimension_type dim_of = 0;
template <>
inline constexpr dimension_type dim_of<const_Vector> = 1;
template <>
inline constexpr dimension_type dim_of<Vector> = 1;
template <>
inline constexpr dimension_type dim_of<const_Matrix> = 2;
template <>
inline constexpr dimension_type dim_of<Matrix> = 2;
template <>
inline constexpr dimension_type dim_of<const_Tensor> = 3;
template <>
inline constexpr dimension_type dim_of<Tensor> = 3;

} // namespace impl

/// [view.vector.convert], and likewise for Matrix and Tensor.
template <template <typename, typename> class V, typename T, typename Block>
struct ViewConversion
{
  using const_view_type = impl::Const_view_for<impl::dim_of<V>, T, Block>;
  using view_type = impl::View_for<impl::dim_of<V>, T, Block>;
};

} // namespace vsip
