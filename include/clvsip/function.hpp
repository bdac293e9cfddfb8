// Elementwise functions of the user's own, which fuse like the built-in ones.
#pragma once

#include <vsip/impl/apply.hpp>

#include <functional>
#include <string_view>

namespace vsip::impl
{

/// `result` may be one of the arguments.
using User_loop = void (*)(void* result, void const* const* arguments, std::int64_t count);

/// Returns an opcode that lasts as long as the process. Equal definitions share one.
Op define_function(User_loop, std::string_view body, Type result, std::span<Type const> parameters);

namespace exposed
{

template <typename Host, typename Signature>
struct Defined_function;

template <typename Host, typename Result, typename... Parameters>
struct Defined_function<Host, std::function<Result(Parameters...)>>
{
  static_assert(sizeof...(Parameters) >= 1 && sizeof...(Parameters) <= max_arity,
                "a function takes one to eight arguments");
  static_assert(type_of<Result> != Type::opaque &&
                    ((type_of<std::remove_cvref_t<Parameters>> != Type::opaque) && ...),
                "a function's arguments and result must be real or complex numbers");

  static constexpr std::size_t arity = sizeof...(Parameters);

  Op op;

  static Defined_function define(std::string_view body)
  {
    constexpr std::array parameters{type_of<std::remove_cvref_t<Parameters>>...};
    return {define_function(loop, body, type_of<Result>, parameters)};
  }

  Result operator()(std::remove_cvref_t<Parameters>... values) const { return Host()(values...); }

  template <Term... Terms>
  auto expression(Terms... terms) const
  {
    return make_expression("Function", *this,
                           cast_term<std::remove_cvref_t<Parameters>>(std::move(terms))...);
  }

private:
  static void loop(void* result, void const* const* arguments, std::int64_t count)
  {
    [=]<std::size_t... I>(std::index_sequence<I...>) {
      std::array const from{arguments[I]...};
      for (std::int64_t i = 0; i != count; ++i)
        static_cast<Result*>(result)[i] =
            Defined_function()(static_cast<std::remove_cvref_t<Parameters> const*>(from[I])[i]...);
    }(std::index_sequence_for<Parameters...>());
  }
};

} // namespace exposed
} // namespace vsip::impl

namespace clvsip
{

/// A function of one to eight numbers, in C++ and in OpenCL C:
///
///     clvsip::Function const limit([](float a, float b) { return a / (b + std::abs(a)); },
///                                  "return a / (b + fabs(a));");
///     y = gain * limit(x, 0.5f);
template <typename Host>
class Function
{
  static_assert(std::is_empty_v<Host> && std::is_default_constructible_v<Host>,
                "the host form must be a lambda that captures nothing; pass values as arguments");
  using Defined = vsip::impl::Defined_function<Host, decltype(std::function(Host()))>;

public:
  /// `body` is that of an OpenCL C function of the same types, whose parameters are a to h.
  /// The host form may run later and on any thread, so it must have no effect but its result.
  Function(Host, std::string_view body) : defined_(Defined::define(body)) {}

  /// Takes views and scalars, and converts their values to the parameters' types.
  template <typename... Operands>
    requires(vsip::impl::Operands<Operands...> && sizeof...(Operands) == Defined::arity)
  auto operator()(Operands const&... operands) const
  {
    if constexpr (vsip::impl::View_operands<Operands...>)
      return vsip::impl::present(defined_.expression(vsip::impl::term_of(operands)...));
    else
      return defined_(operands...);
  }

private:
  Defined defined_;
};

} // namespace clvsip
