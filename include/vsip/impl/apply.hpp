// Applies a row of functions.def to views and scalars of mixed types.
#pragma once

#include <vsip/impl/expression.hpp>
#include <vsip/impl/view_fwd.hpp>

namespace vsip::impl
{

/// The type that mixed terms are converted to: their Promotion, except that a scalar never widens
/// floating-point views. So `2.0 * x` is float if `x` is, and needs no double on the device.
template <Term... Terms>
struct Mixed_type
{
  using Promoted_all = Promoted<typename Terms::value_type...>;
  using Of_views =
      Promoted<std::conditional_t<Terms::dim != 0, Real_of<typename Terms::value_type>, bool>...>;
  using type = std::conditional_t<Inexact<Of_views>, Like<Promoted_all, Of_views>, Promoted_all>;
};

/// Whether the term's values are narrow integers, or are int and computed from some.
template <Term Source>
inline constexpr bool is_of_narrow = Narrow<typename Source::value_type>;
template <typename Function, typename... Arguments>
  requires std::is_same_v<Real_of<Result_of<Function, Arguments...>>, int>
inline constexpr bool is_of_narrow<Expression<Function, Arguments...>> =
    (is_of_narrow<Arguments> || ...);

/// The type of a sum of the terms' products, or of one term's values or squares.
template <Term... Terms>
struct Sum_type_of
{
  using Plain = accepts::Promotes::Common<Promoted<typename Terms::value_type...>>;
  using type =
      std::conditional_t<std::is_same_v<Real_of<Plain>, int> && (is_of_narrow<Terms> || ...),
                         Wide_integer<Plain>, Plain>;
};

template <Term... Terms>
using Sum_type = typename Sum_type_of<Terms...>::type;

template <typename Function, typename... Terms>
concept Defined_for = Function::Accepts::template takes<Promoted<typename Terms::value_type...>>;

template <typename Function, Term... Terms>
auto common_type_for()
{
  using All = Promoted<typename Terms::value_type...>;
  using Accepts = typename Function::Accepts;
  using Exact = typename Accepts::template Common<All>;

  // Comparisons keep the scalar as it is: rounding it could change the answer.
  if constexpr (std::is_same_v<decltype(Function()(
                                   std::declval<std::conditional_t<true, Exact, Terms>>()...)),
                               bool>)
    return std::type_identity<Exact>();
  else
    return std::type_identity<
        typename Accepts::template Common<typename Mixed_type<Terms...>::type>>();
}

/// An expression, or a constant if every argument is one.
template <typename Function, Term... Terms>
auto combine([[maybe_unused]] char const* call, Terms... terms)
{
  if constexpr (common_dim<Terms...> == 0)
    return Constant<Result_of<Function, Terms...>>{Function()(terms.value...)};
  else
    return make_expression(call, Function(), std::move(terms)...);
}

/// Says what is wrong. The result suits any later use, so that this is the only error.
template <typename Function, Term... Terms>
  requires(!Defined_for<Function, Terms...>)
auto apply_to_terms(Terms...)
{
  constexpr bool is_bitwise = std::is_same_v<typename Function::Accepts, accepts::Integers>;
  constexpr bool is_complex = (Complex<typename Terms::value_type> || ...);
  static_assert(!is_bitwise, "bitwise operations take bool or integer values");
  static_assert(is_bitwise || !is_complex,
                "this function takes real values; of complex ones, take real() or mag()");
  static_assert(is_bitwise || is_complex, "this function takes numbers");
  return Constant<bool>{};
}

template <typename Function, Term A>
  requires Defined_for<Function, A>
auto apply_to_terms(A a)
{
  using Common = typename decltype(common_type_for<Function, A>())::type;
  if constexpr (!is_of_narrow<A> || (Function::op != Op::sq && Function::op != Op::magsq))
    return combine<Function>(Function::name, cast_term<Common>(std::move(a)));
  else if constexpr (Function::op == Op::magsq && Complex<Common>)
    return combine<fn::wide_magsq>(Function::name, cast_term<Common>(std::move(a)));
  else
    return combine<Function>(Function::name, cast_term<Sum_type<A>>(std::move(a)));
}

template <typename Function, Term A, Term B>
  requires Defined_for<Function, A, B>
auto apply_to_terms(A a, B b)
{
  using Common = typename decltype(common_type_for<Function, A, B>())::type;
  constexpr bool a_is_complex = Complex<typename A::value_type>;
  constexpr bool b_is_complex = Complex<typename B::value_type>;
  constexpr bool multiplies = Function::op == Op::mul;

  if constexpr (a_is_complex && !b_is_complex && (multiplies || Function::op == Op::div))
    return combine<std::conditional_t<multiplies, fn::scale, fn::unscale>>(
        Function::name, cast_term<Common>(std::move(a)), cast_term<Real_of<Common>>(std::move(b)));
  else if constexpr (multiplies && b_is_complex && !a_is_complex)
    return apply_to_terms<Function>(std::move(b), std::move(a));
  else
    return combine<Function>(Function::name, cast_term<Common>(std::move(a)),
                             cast_term<Common>(std::move(b)));
}

/// A term as the user sees it: a read-only view, or a scalar.
template <Term Result>
auto present(Result result)
{
  if constexpr (Result::dim == 0)
    return result.value;
  else
    return const_view_of(std::move(result));
}

template <typename Function, typename... Operands>
VSIP_IMPL_FLAT auto apply(Operands&&... operands)
{
  return present(apply_to_terms<Function>(term_of(std::forward<Operands>(operands))...));
}

template <typename T>
inline constexpr bool is_element = false;
template <dimension_type D>
inline constexpr bool is_element<Index<D>> = true;
template <typename Owner, typename T>
inline constexpr bool is_element<Element_proxy<Owner, T>> = true;

/// A value that can stand beside a view.
template <typename T>
concept Scalar_operand =
    Number<T> || (std::is_enum_v<T> && std::is_convertible_v<T, int>) || is_element<T>;

template <typename... Ts>
concept Operands = ((View<Ts> || Scalar_operand<Ts>) && ...);

template <typename... Ts>
concept View_operands = (View<Ts> || ...) && Operands<Ts...>;

} // namespace vsip::impl
