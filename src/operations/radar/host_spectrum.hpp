// Transforms for the design of an object, which are not worth a device's programs.
#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

namespace clvsip::radar
{

using Complex_values = std::vector<std::complex<double>>;

/// The FFT of the values, padded with zeros to `length`.
Complex_values spectrum_of(std::span<std::complex<double> const>, std::int64_t length);
/// The inverse of that.
Complex_values signal_of(std::span<std::complex<double> const> spectrum);

/// Element `index` of a sequence that repeats the values.
auto cyclic(auto const& values, std::int64_t index)
{
  auto const length = std::ssize(values);
  if (std::abs(index) >= length)
    index %= length;
  return values[index < 0 ? index + length : index];
}

} // namespace clvsip::radar
