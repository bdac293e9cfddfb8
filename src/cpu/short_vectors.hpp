// The inner loops of the methods for small matrices, in double precision.
#pragma once

#include "ir/types.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace vsip::impl::cpu
{

inline double conjugate(double a) { return a; }
inline complex<double> conjugate(complex<double> a) { return std::conj(a); }

inline void add_multiple(double* to, double factor, double const* from, std::int64_t count)
{
#pragma omp simd
  for (std::int64_t i = 0; i < count; ++i)
    to[i] += factor * from[i];
}

inline void add_multiple(complex<double>* to, complex<double> factor, complex<double> const* from,
                         std::int64_t count)
{
  auto* const sums = reinterpret_cast<double*>(to);
  auto const* const parts = reinterpret_cast<double const*>(from);
  auto const re = factor.real();
  auto const im = factor.imag();
#pragma omp simd
  for (std::int64_t i = 0; i < count; ++i)
  {
    auto const x = parts[2 * i];
    auto const y = parts[2 * i + 1];
    sums[2 * i] += re * x - im * y;
    sums[2 * i + 1] += re * y + im * x;
  }
}

template <typename W>
void scale(W* values, double factor, std::int64_t count)
{
  for (std::int64_t i = 0; i != count; ++i)
    values[i] *= factor;
}

/// The sum of conj(a[i]) b[i].
inline double inner_product(double const* a, double const* b, std::int64_t count)
{
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::int64_t i = 0; i < count; ++i)
    sum += a[i] * b[i];
  return sum;
}

inline complex<double> inner_product(complex<double> const* a, complex<double> const* b,
                                     std::int64_t count)
{
  auto const* const x = reinterpret_cast<double const*>(a);
  auto const* const y = reinterpret_cast<double const*>(b);
  double re = 0;
  double im = 0;
#pragma omp simd reduction(+ : re, im)
  for (std::int64_t i = 0; i < count; ++i)
  {
    re += x[2 * i] * y[2 * i] + x[2 * i + 1] * y[2 * i + 1];
    im += x[2 * i] * y[2 * i + 1] - x[2 * i + 1] * y[2 * i];
  }
  return {re, im};
}

inline double larger_part(auto a)
{
  return std::max(std::abs(std::real(a)), std::abs(std::imag(a)));
}

inline bool is_finite(auto a) { return std::isfinite(std::real(a)) && std::isfinite(std::imag(a)); }

/// a times 2^exponent, for any exponent.
template <typename W>
W shifted(W a, int exponent)
{
  constexpr int bias = std::numeric_limits<double>::max_exponent - 1;
  constexpr int fraction_bits = std::numeric_limits<double>::digits - 1;
  if (std::abs(exponent) < bias) // a product takes far less time than the call
    return a * std::bit_cast<double>(static_cast<std::uint64_t>(exponent + bias) << fraction_bits);
  if constexpr (Complex<W>)
    return {std::ldexp(a.real(), exponent), std::ldexp(a.imag(), exponent)};
  else
    return std::ldexp(a, exponent);
}

} // namespace vsip::impl::cpu
