// Bluestein's algorithm: a transform of any length is a multiplication by a chirp, a circular
// convolution with its conjugate, padded to at least twice the length, and the multiplication
// again.
#pragma once

#include <complex>
#include <cstdint>
#include <vector>

namespace vsip::impl
{

/// exp(-pi i n^2 / length), for each n below the length.
std::vector<std::complex<double>> chirp(std::int64_t length);

/// The transform of the chirp's conjugate, wrapped around `padded` values, over `padded`.
std::vector<std::complex<double>> chirp_spectrum(std::int64_t length, std::int64_t padded);

/// Whether the length has a prime factor above `limit`.
constexpr bool has_factor_above(std::int64_t length, int limit)
{
  for (int factor = 2; factor <= limit; ++factor)
    while (length % factor == 0)
      length /= factor;
  return length != 1;
}

} // namespace vsip::impl
