// The value types that the backends know, and the rules for mixing types.
#pragma once

#include <vsip/support.hpp>

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace vsip
{

/// [math.fns.promotions]
template <typename A, typename B>
struct Promotion
{
  using type = std::conditional_t<std::is_same_v<A, B>, A, std::common_type_t<A, B>>;
};

template <typename A, typename B>
struct Promotion<complex<A>, B>
{
  using type = complex<typename Promotion<A, B>::type>;
};

template <typename A, typename B>
struct Promotion<A, complex<B>> : Promotion<complex<A>, B>
{};

template <typename A, typename B>
struct Promotion<complex<A>, complex<B>> : Promotion<complex<A>, B>
{};

namespace impl
{

template <typename T>
struct Number_traits
{
  using real = T;
};

template <typename T>
struct Number_traits<complex<T>>
{
  using real = T;
};

template <typename T>
using Real_of = typename Number_traits<T>::real;

template <typename T>
concept Complex = !std::is_same_v<T, Real_of<T>>;

/// A built-in arithmetic type, or a complex number of one.
template <typename T>
concept Number = std::is_arithmetic_v<Real_of<T>>;

template <typename T>
concept Inexact = std::is_floating_point_v<Real_of<T>>;

/// An integer of 8 or 16 bits, real or complex.
template <typename T>
concept Narrow =
    std::is_integral_v<Real_of<T>> && sizeof(Real_of<T>) < sizeof(int) && !std::is_same_v<T, bool>;

/// Holds the sums and the squares of narrow integers exactly. C++ has no complex 64-bit integer
/// worth the name.
template <typename T>
using Wide_integer = std::conditional_t<Complex<T>, complex<double>, std::int64_t>;

/// `Real`, made complex if `Model` is.
template <typename Model, typename Real>
using Like = std::conditional_t<Complex<Model>, complex<Real>, Real>;

template <typename First, typename... Rest>
struct Promote_all
{
  using type = First;
};

template <typename A, typename B, typename... Rest>
struct Promote_all<A, B, Rest...> : Promote_all<typename Promotion<A, B>::type, Rest...>
{};

template <typename... Ts>
using Promoted = typename Promote_all<Ts...>::type;

template <typename From, typename To>
concept Assignable_to = (Number<From> && Number<To> && (Complex<To> || !Complex<From>)) ||
                        std::is_convertible_v<From, To>;

template <typename To, Assignable_to<To> From>
constexpr To convert(From const& value)
{
  if constexpr (Complex<To> && Complex<From>)
    return {static_cast<Real_of<To>>(value.real()), static_cast<Real_of<To>>(value.imag())};
  else if constexpr (Complex<To> && Number<From>)
    return {static_cast<Real_of<To>>(value), Real_of<To>()};
  else
    return static_cast<To>(value);
}

enum class Type : std::uint8_t {
  boolean,
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  i64,
  u64,
  f32,
  f64,
  ci8,
  cu8,
  ci16,
  cu16,
  ci32,
  cf32,
  cf64,
  /// Any other type. Views of it work, in the inline loop.
  opaque
};

template <typename T>
consteval Type classify()
{
  using Real = Real_of<T>;
  constexpr int width = sizeof(Real) == 1 ? 0 : sizeof(Real) == 2 ? 1 : sizeof(Real) == 4 ? 2 : 3;
  if constexpr (std::is_same_v<T, bool>)
    return Type::boolean;
  else if constexpr (std::is_same_v<Real, float>)
    return Complex<T> ? Type::cf32 : Type::f32;
  else if constexpr (std::is_same_v<Real, double>)
    return Complex<T> ? Type::cf64 : Type::f64;
  else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8)
    return Type(int(Type::i8) + 2 * width + int(std::is_unsigned_v<T>));
  else if constexpr (std::is_integral_v<Real> && !std::is_same_v<Real, bool> &&
                     sizeof(Real) <= (std::is_signed_v<Real> ? 4 : 2))
    return Type(int(Type::ci8) + 2 * width + int(std::is_unsigned_v<Real>));
  else
    return Type::opaque;
}

template <typename T>
inline constexpr Type type_of = classify<T>();

/// Float or double, real or complex.
template <typename T>
concept Floating = Inexact<T> && type_of<T> != Type::opaque;

/// A value of any type that the backends know.
struct Scalar
{
  Type type = Type::opaque;
  alignas(8) unsigned char bytes[16] = {};

  template <typename T>
  void set(T const& value)
  {
    static_assert(type_of<T> != Type::opaque);
    type = type_of<T>;
    std::memcpy(bytes, &value, sizeof value);
  }

  template <typename T>
  static Scalar of(T const& value)
  {
    Scalar scalar;
    scalar.set(value);
    return scalar;
  }

  template <typename T>
  T as() const
  {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
    return value;
  }

  /// Bit for bit.
  friend bool operator==(Scalar const&, Scalar const&) = default;
};

} // namespace impl
} // namespace vsip
