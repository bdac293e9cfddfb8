// The host forms of functions.def that need more than a line.
#pragma once

#include <vsip/impl/ir/value_type.hpp>

#include <cmath>

namespace vsip::impl
{

template <typename T>
constexpr Real_of<T> real_part(T a)
{
  if constexpr (Complex<T>)
    return a.real();
  else
    return a;
}

template <typename T>
constexpr Real_of<T> imag_part([[maybe_unused]] T a)
{
  if constexpr (Complex<T>)
    return a.imag();
  else
    return T();
}

// By parts, because the compiler does not vectorise a copy of a whole complex value.

template <typename T>
T load_parts(T const* from)
{
  if constexpr (Complex<T>)
    return {reinterpret_cast<Real_of<T> const*>(from)[0],
            reinterpret_cast<Real_of<T> const*>(from)[1]};
  else
    return *from;
}

template <typename T>
void store_parts(T* to, T const& value)
{
  if constexpr (Complex<T>)
  {
    reinterpret_cast<Real_of<T>*>(to)[0] = value.real();
    reinterpret_cast<Real_of<T>*>(to)[1] = value.imag();
  }
  else
    *to = value;
}

template <typename T>
constexpr T conjugate(T a)
{
  if constexpr (Complex<T>)
    return T(a.real(), static_cast<Real_of<T>>(-a.imag()));
  else
    return a;
}

/// -0, which changes no number that it is added to. Only the library knows its value.
extern float const hidden_zero;

/// The product, rounded before anything is added to it. This code is compiled with the program's
/// flags, which may fuse a multiplication with the next addition, so we supply a harmless one.
///
/// A complex product is the textbook one. That of std::complex checks for NaN, and so does not
/// vectorise.
template <typename T>
T multiply(T a, T b)
{
  if constexpr (Complex<T>)
    return T(static_cast<Real_of<T>>(multiply(a.real(), b.real()) - multiply(a.imag(), b.imag())),
             static_cast<Real_of<T>>(multiply(a.real(), b.imag()) + multiply(a.imag(), b.real())));
  else if constexpr (Inexact<T>)
    return a * b + hidden_zero;
  else
    return static_cast<T>(a * b);
}

template <typename T>
T divide(T a, T b)
{
  if constexpr (Complex<T>)
  {
    // Smith's method, which never squares the divisor.
    if (std::abs(b.real()) < std::abs(b.imag()))
    {
      a = T(a.imag(), -a.real());
      b = T(b.imag(), -b.real());
    }
    // Halving a large operand keeps its sums from overflowing.
    using R = Real_of<T>;
    constexpr R large = 0x1p100F;
    R const of_a = std::abs(a.real()) + std::abs(a.imag()) > large ? 0.5 : 1;
    R const of_b = std::abs(b.real()) > large ? 0.5 : 1;
    auto const times = [](T z, R x) { return T(multiply(z.real(), x), multiply(z.imag(), x)); };
    a = times(a, of_a);
    b = times(b, of_b);
    auto const ratio = b.imag() / b.real();
    auto const scale = b.real() + multiply(b.imag(), ratio);
    return times(T((a.real() + multiply(a.imag(), ratio)) / scale,
                   (a.imag() - multiply(a.real(), ratio)) / scale),
                 of_b / of_a);
  }
  else if constexpr (std::is_integral_v<T>)
  {
    // Must not trap: ite(b != 0, a / b, 0) computes both branches.
    if (std::is_signed_v<T> && b == T(-1))
      return static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(a));
    return b == 0 ? T() : static_cast<T>(a / b);
  }
  else
    return a / b;
}

template <typename T>
Real_of<T> magnitude(T a)
{
  if constexpr (std::is_unsigned_v<T>)
    return a;
  else
    return static_cast<Real_of<T>>(std::abs(a));
}

template <typename T>
Real_of<T> magnitude_squared(T a)
{
  if constexpr (Complex<T>)
    return static_cast<Real_of<T>>(multiply(a.real(), a.real()) + multiply(a.imag(), a.imag()));
  else
    return multiply(a, a);
}

/// A complex root takes the steps of kernels/common/complex.cl, so that the two agree in every bit.
template <typename T>
T square_root(T a)
{
  if constexpr (Complex<T>)
  {
    using R = Real_of<T>;
    R const x = std::abs(a.real());
    R const y = std::abs(a.imag());
    if (std::isinf(y) || (x == 0 && y == 0))
      return {y, a.imag()};
    R const most = x > y ? x : y;
    R const ratio = (x > y ? y : x) / most;
    R const mean = ((x > y ? 1 : ratio) + std::sqrt(1 + multiply(ratio, ratio))) / 2;
    // The scale keeps the product from overflowing, and from being denormal.
    R const scale = most < 1 ? 0x1p30F : 0.5F;
    R const larger = std::sqrt(most * (scale * scale) * mean) / scale;
    R const smaller = y / (2 * larger);
    return a.real() >= 0 ? T(larger, std::copysign(smaller, a.imag()))
                         : T(smaller, std::copysign(larger, a.imag()));
  }
  else
    return std::sqrt(a);
}

template <typename T>
T power(T a, T b)
{
  if constexpr (Complex<T>)
    if (a == T())
      return T(b == T() ? 1 : 0);
  return std::pow(a, b);
}

template <typename T>
constexpr T complement(T a)
{
  if constexpr (std::is_same_v<T, bool>)
    return !a;
  else
    return static_cast<T>(~a);
}

template <typename T>
bool has_nan(T a)
{
  return std::isnan(real_part(a)) || std::isnan(imag_part(a));
}

template <typename T>
bool all_finite(T a)
{
  return std::isfinite(real_part(a)) && std::isfinite(imag_part(a));
}

template <typename T>
bool all_normal(T a)
{
  return std::isnormal(real_part(a)) && (!Complex<T> || std::isnormal(imag_part(a)));
}

template <typename T>
T binary_logarithm(T a)
{
  if constexpr (Complex<T>)
    return std::log(a) / std::log(Real_of<T>(2));
  else
    return std::log2(a);
}

/// Halves go to the even number.
template <typename T>
T nearest_whole(T a)
{
  if constexpr (Complex<T>)
    return {std::rint(a.real()), std::rint(a.imag())};
  else
    return std::rint(a);
}

} // namespace vsip::impl
