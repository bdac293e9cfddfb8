// [math.fns.userelt]: the user's functions, element by element. They run on the host.
#pragma once

#include <vsip/impl/apply.hpp>

namespace vsip
{
namespace impl
{
namespace exposed
{

/// Has no opcode, whatever the members of `Function`, and may call a non-const operator().
template <typename Result, typename Function>
struct User_function
{
  mutable Function function;

  Result operator()(auto... values) const { return static_cast<Result>(function(values...)); }
};

} // namespace exposed

/// `Given`, unless that is void; then the function's result_type, or else what it returns.
template <typename Given, typename Function, typename... Values>
auto user_result()
{
  if constexpr (!std::is_void_v<Given>)
    return std::type_identity<Given>();
  else if constexpr (requires { typename Function::result_type; })
    return std::type_identity<typename Function::result_type>();
  else
    return std::remove_cvref<std::invoke_result_t<Function&, Values&...>>();
}

template <typename Given, typename Function, View... Views>
auto apply_user_function(char const* call, Function function, Views const&... views)
{
  constexpr bool callable = std::is_invocable_v<Function&, typename Views::value_type&...>;
  static_assert(callable, "the function cannot be called with one value of each view");
  if constexpr (callable)
  {
    using Result =
        typename decltype(user_result<Given, Function, typename Views::value_type...>())::type;
    return impl::present(impl::make_expression(
        call, User_function<Result, Function>{std::move(function)}, views.impl_term()...));
  }
  else
    return false; // It suits any later use, so the error above is the only one.
}

} // namespace impl

// The result type is optional. The forms that take a pointer choose among overloads by the views'
// value types, as in unary<float>(std::sqrt, v).

/// An expression that calls `function` on each element of a view, on the host.
template <typename Result = void, typename Function, impl::View A>
auto unary(Function function, A const& a)
{
  return impl::apply_user_function<Result>("unary", std::move(function), a);
}

template <typename Result, impl::View A>
auto unary(Result (*function)(typename A::value_type), A const& a)
{
  return impl::apply_user_function<Result>("unary", function, a);
}

/// An expression that calls `function` on the elements of two views, on the host.
template <typename Result = void, typename Function, impl::View A, impl::View B>
auto binary(Function function, A const& a, B const& b)
{
  return impl::apply_user_function<Result>("binary", std::move(function), a, b);
}

template <typename Result, impl::View A, impl::View B>
auto binary(Result (*function)(typename A::value_type, typename B::value_type), A const& a,
            B const& b)
{
  return impl::apply_user_function<Result>("binary", function, a, b);
}

/// An expression that calls `function` on the elements of three views, on the host.
template <typename Result = void, typename Function, impl::View A, impl::View B, impl::View C>
auto ternary(Function function, A const& a, B const& b, C const& c)
{
  return impl::apply_user_function<Result>("ternary", std::move(function), a, b, c);
}

template <typename Result, impl::View A, impl::View B, impl::View C>
auto ternary(Result (*function)(typename A::value_type, typename B::value_type,
                                typename C::value_type),
             A const& a, B const& b, C const& c)
{
  return impl::apply_user_function<Result>("ternary", function, a, b, c);
}

} // namespace vsip
