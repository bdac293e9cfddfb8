// What the problems' inputs and references are written with.
#pragma once

#include "measure/problem.hpp"

#include <algorithm>
#include <numbers>

namespace measure::plain
{

using std::size_t;
using Complex = std::complex<float>;

/// The n-th output of SplitMix64.
std::uint64_t random_bits(std::uint64_t n);

/// The start of one of many streams, uniform over the multiples of 2^-23 in [-1, 1).
Array random_floats(unsigned stream, size_t count);

template <typename T>
Array tabulate(size_t count, auto const& value_at)
{
  Array const array{std::make_unique_for_overwrite<T[]>(count), count * sizeof(T)};
  for (size_t i = 0; i != count; ++i)
    array.as<T>()[i] = static_cast<T>(value_at(i));
  return array;
}

template <typename T>
Array random(unsigned stream, size_t count)
{
  if constexpr (std::is_same_v<T, Value>)
  {
    auto const narrow = random<Complex>(stream, count);
    return tabulate<Value>(count, [&](size_t i) { return narrow.template as<Complex>()[i]; });
  }
  else
    return random_floats(stream, count * sizeof(T) / sizeof(float));
}

template <typename T>
constexpr Format format_of = std::is_same_v<T, float>     ? Format::real_float
                             : std::is_same_v<T, Complex> ? Format::complex_float
                                                          : Format::complex_double;

/// Reads an array in double precision.
template <typename T>
auto wide(Array const& array)
{
  using Wide = std::conditional_t<std::is_same_v<T, float>, double, Value>;
  return [array](size_t i) { return Wide(array.as<T>()[i]); };
}

auto pointwise(auto const& value_at)
{
  return [=](Positions const& positions) {
    Values values(positions.size());
    std::ranges::transform(positions, values.begin(), value_at);
    return values;
  };
}

/// `step` gives output i, and is called for each i in turn.
auto running(auto const& step)
{
  return [=](Positions const& positions) {
    auto fresh = step;
    Values values;
    for (size_t i = 0; values.size() != positions.size(); ++i)
      if (auto const value = fresh(i); i == positions[values.size()])
        values.emplace_back(value);
    return values;
  };
}

auto sum_over(size_t count, auto const& term)
{
  decltype(term(0)) sum = 0;
  for (size_t i = 0; i != count; ++i)
    sum += term(i);
  return sum;
}

/// exp(-2 pi j k / n)
inline Value root(size_t k, size_t n)
{
  return std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k % n) / n);
}

/// Bin k of the DFT of x(0) to x(n - 1). Summing in blocks takes only about 2 sqrt(n) sines.
Value dft_bin(size_t k, size_t n, auto const& x)
{
  auto const block = static_cast<size_t>(std::ceil(std::sqrt(n)));
  Values roots(block);
  for (size_t i = 0; i != block; ++i)
    roots[i] = root(k * i, n);
  return sum_over((n + block - 1) / block, [&](size_t b) {
    auto const start = b * block;
    return root(k * start, n) *
           sum_over(std::min(block, n - start), [&](size_t i) { return x(start + i) * roots[i]; });
  });
}

// The problems that have other files than problem.cpp.
Problem pose_heat_step(Work const&);
Problem pose_gaussian(Work const&);
Problem pose_beams(Work const&);
Problem pose_covariance(Work const&);
Problem pose_cholesky_solve(Work const&);
Problem pose_spectrum(Work const&);
Problem pose_inverse(Work const&);
Problem pose_sort(Work const&);
Problem pose_radar_chain(Work const&);

} // namespace measure::plain
