#include "ir/numerics/chirp.hpp"

#include <unsupported/Eigen/FFT>

#include <numbers>

namespace vsip::impl
{

using Values = std::vector<std::complex<double>>;

Values chirp(std::int64_t length)
{
  Values values(length);
  // The square is reduced exactly, so the angle is as accurate for a large n as for a small one.
  for (std::int64_t n = 0, square = 0; n != length; ++n)
  {
    values[n] = std::polar(1.0L, -std::numbers::pi_v<long double> * square / length);
    square = (square + 2 * n + 1) % (2 * length);
  }
  return values;
}

Values chirp_spectrum(std::int64_t length, std::int64_t padded)
{
  Values wrapped(padded);
  for (std::int64_t n = 0; auto const value : chirp(length))
  {
    wrapped[n] = wrapped[(padded - n) % padded] = conj(value) / static_cast<double>(padded);
    ++n;
  }
  Values spectrum;
  Eigen::FFT<double>().fwd(spectrum, wrapped);
  return spectrum;
}

} // namespace vsip::impl
