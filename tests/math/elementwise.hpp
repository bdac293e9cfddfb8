// Checks an elementwise function against a plain one on doubles.
#pragma once

#include "support/test.hpp"

#include <vsip/math.hpp>

namespace test
{

/// Where a function's operands are drawn from.
struct Interval
{
  double low = -2;
  double high = 2;
};

using Cases = std::vector<std::pair<length_type, Striding>>;

inline Cases every_layout()
{
  return {{1, Striding::dense},      {15, Striding::reversed},     {4099, Striding::dense},
          {1025, Striding::strided}, {1031, Striding::transposed}, {20'000, Striding::dense}};
}

/// Float and int meet every layout on the host. A device would build a kernel for each, though its
/// indexing does not depend on the function.
template <typename T>
Cases elementwise_cases()
{
  if ((is_single<T> || std::is_same_v<T, int>) && !is_on_device())
    return every_layout();
  return {{1031, Striding::dense}, {is_on_device() ? 20'000 : 1, Striding::dense}};
}

/// The reference takes each operand as a double, or as a complex one.
template <typename T>
auto as_operand(Value value)
{
  if constexpr (vsip::impl::Complex<T>)
    return value;
  else
    return value.real();
}

/// `Ts` are the operands' value types.
template <typename... Ts>
void check_function(char const* name, auto const& ours, auto const& reference,
                    Interval interval = {},
                    Cases const& cases = elementwise_cases<vsip::impl::Promoted<Ts...>>())
{
  using Common = vsip::impl::Promoted<Ts...>;
  for (auto const& [length, layout] : cases)
    [&]<std::size_t... I>(std::index_sequence<I...>, length_type n, Striding striding) {
      CAPTURE(name, n, striding);
      std::tuple const operands{make_vector<Ts>(n, striding)...};
      std::array const inputs{randomise(std::get<I>(operands), interval.low, interval.high)...};
      auto const expression = ours(std::get<I>(operands)...);
      auto result = make_vector<typename decltype(expression)::value_type>(n, striding);
      result = expression;
      check_each(
          values_of(result),
          tabulate(
              n, [&](std::size_t i) { return Value(reference(as_operand<Ts>(inputs[I][i])...)); }),
          tolerance<Common>(4e-6));
    }(std::index_sequence_for<Ts...>(), length, layout);
}

} // namespace test

// `reference` is an expression in a, b and c. An Interval may follow it.
#define CHECK_UNARY(T, name, reference, ...)                                                       \
  test::check_function<T>(                                                                         \
      #name, [](auto const& x) { return vsip::name(x); },                                          \
      []([[maybe_unused]] auto a) { return reference; }, {__VA_ARGS__})
#define CHECK_BINARY(A, B, name, reference, ...)                                                   \
  test::check_function<A, B>(                                                                      \
      #name, [](auto const&... x) { return vsip::name(x...); },                                    \
      [](auto a, auto b) { return reference; }, {__VA_ARGS__})
#define CHECK_TERNARY(T, name, reference)                                                          \
  test::check_function<T, T, T>(                                                                   \
      #name, [](auto const&... x) { return vsip::name(x...); },                                    \
      [](auto a, auto b, auto c) { return reference; })
