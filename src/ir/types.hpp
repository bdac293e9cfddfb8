// From a Type back to the C++ type, and facts about it.
#pragma once

#include <vsip/impl/ir/functions.hpp>
#include <vsip/impl/ir/value_type.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>
#include <string_view>

namespace vsip::impl
{

/// Calls `function.template operator()<T>()` with the C++ type that `type` stands for.
template <typename Function>
constexpr decltype(auto) visit_type(Type type, Function&& function)
{
  switch (type)
  {
  case Type::boolean: return function.template operator()<bool>();
  case Type::i8: return function.template operator()<std::int8_t>();
  case Type::u8: return function.template operator()<std::uint8_t>();
  case Type::i16: return function.template operator()<std::int16_t>();
  case Type::u16: return function.template operator()<std::uint16_t>();
  case Type::i32: return function.template operator()<std::int32_t>();
  case Type::u32: return function.template operator()<std::uint32_t>();
  case Type::i64: return function.template operator()<std::int64_t>();
  case Type::u64: return function.template operator()<std::uint64_t>();
  case Type::f32: return function.template operator()<float>();
  case Type::f64: return function.template operator()<double>();
  case Type::ci8: return function.template operator()<complex<std::int8_t>>();
  case Type::cu8: return function.template operator()<complex<std::uint8_t>>();
  case Type::ci16: return function.template operator()<complex<std::int16_t>>();
  case Type::cu16: return function.template operator()<complex<std::uint16_t>>();
  case Type::ci32: return function.template operator()<complex<std::int32_t>>();
  case Type::cf32: return function.template operator()<complex<float>>();
  case Type::cf64: return function.template operator()<complex<double>>();
  case Type::opaque: break;
  }
  throw std::logic_error("clVSIP: a value of an opaque type reached a backend");
}

/// As visit_type, for a type that is known to be floating-point.
void visit_inexact(Type type, auto const& function)
{
  visit_type(type, [&]<typename T>() {
    if constexpr (Inexact<T>)
      function.template operator()<T>();
  });
}

constexpr std::int64_t size_of(Type type)
{
  return visit_type(type, []<typename T>() { return std::int64_t{sizeof(T)}; });
}

constexpr Type real_type(Type type)
{
  return visit_type(type, []<typename T>() { return type_of<Real_of<T>>; });
}

constexpr bool is_complex(Type type) { return type != real_type(type); }
constexpr bool is_double(Type type) { return real_type(type) == Type::f64; }
constexpr bool is_inexact(Type type) { return is_double(type) || real_type(type) == Type::f32; }

/// The complex type with the precision of a floating-point one.
constexpr Type complex_type(Type type) { return is_double(type) ? Type::cf64 : Type::cf32; }

/// A real constant with the precision of a floating-point type.
inline Scalar real_scalar(Type type, double value)
{
  return is_double(type) ? Scalar::of(value) : Scalar::of(static_cast<float>(value));
}

/// Whether each value costs a call into the mathematical library. A user's function is taken to.
constexpr bool is_costly(Op op)
{
  using enum Op;
  constexpr std::array calls{arg,  euler, exp,  exp10, log,  log2, log10, sin,  cos,   tan,
                             sinh, cosh,  tanh, asin,  acos, atan, pow,   fmod, hypot, atan2};
  return is_users(op) || std::ranges::find(calls, op) != calls.end();
}

constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

/// The nearest powers of two, which may be n itself.
constexpr std::int64_t power_of_two_below(std::int64_t n)
{
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(n)));
}

constexpr std::int64_t power_of_two_above(std::int64_t n)
{
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(n)));
}

} // namespace vsip::impl
