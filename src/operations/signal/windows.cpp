#include "cpu/fft/line_transform.hpp"
#include "support/aligned_buffer.hpp"

#include <clvsip/windows.hpp>
#include <vsip/impl/signal/windows.hpp>

#include <fmt/format.h>

#include <numbers>
#include <vector>

namespace clvsip
{
namespace
{

using namespace vsip;
using std::numbers::pi;

/// `weight` takes the index as a double. A window of one point is 1.
template <typename T>
const_Vector<T> window(length_type length, auto const& weight)
{
  Vector<T> weights(length);
  for (index_type k = 0; k != length; ++k)
    weights.put(k, length == 1 ? 1 : static_cast<T>(weight(static_cast<double>(k))));
  return weights;
}

double chebyshev_polynomial(length_type degree, double x)
{
  auto const n = static_cast<double>(degree);
  if (std::abs(x) <= 1)
    return std::cos(n * std::acos(x));
  return (x < 0 && degree % 2 == 1 ? -1 : 1) * std::cosh(n * std::acosh(std::abs(x)));
}

template <typename T>
const_Vector<T> raised_cosine(length_type length, double mean)
{
  return window<T>(length, [mean, last = static_cast<double>(length - 1)](double k) {
    return mean - (1 - mean) * std::cos(2 * pi * k / last);
  });
}

/// The weight of the mth cosine in Taylor's window, whose pattern has moved zeros below `nbar`.
double taylor_coefficient(length_type m, length_type nbar, double sidelobe_db)
{
  auto const square = [](auto x) { return static_cast<double>(x) * static_cast<double>(x); };
  auto const a = std::acosh(std::pow(10.0, sidelobe_db / 20)) / pi;
  auto const zero = [&](length_type n) { return a * a + square(static_cast<double>(n) - 0.5); };
  auto const stretch = square(nbar) / zero(nbar);
  double product = m % 2 == 1 ? 1 : -1;
  for (length_type n = 1; n != nbar; ++n)
    product *= (1 - square(m) / (stretch * zero(n))) / (n == m ? 1 : 1 - square(m) / square(n));
  return product;
}

} // namespace

template <impl::Weight T>
const_Vector<T> blackman(length_type length)
{
  return window<T>(length, [last = static_cast<double>(length - 1)](double k) {
    return 0.42 - 0.5 * std::cos(2 * pi * k / last) + 0.08 * std::cos(4 * pi * k / last);
  });
}

template <impl::Weight T>
const_Vector<T> hanning(length_type length)
{
  return window<T>(length, [period = static_cast<double>(length + 1)](double k) {
    return 0.5 * (1 - std::cos(2 * pi * (k + 1) / period));
  });
}

template <impl::Weight T>
const_Vector<T> kaiser(length_type length, double beta)
{
  // In long double, because I0 of a large beta overflows double.
  auto const bessel = [&](long double x) { return std::cyl_bessel_il(0, std::abs(beta) * x); };
  return window<T>(length, [&, peak = bessel(1), last = static_cast<double>(length - 1)](double k) {
    return bessel(2 * std::sqrt(k * (last - k)) / last) / peak;
  });
}

template <impl::Weight T>
const_Vector<T> cheby(length_type length, double ripple)
{
  if (length < 2)
    return window<T>(length, [](double) { return 1.0; });

  auto const n = static_cast<double>(length);
  auto const beta = std::cosh(std::acosh(1 + std::pow(10.0, ripple / 20.0)) / (n - 1));

  impl::Packed<1, complex<double>> const spectrum({length});
  impl::Aligned_buffer weights(spectrum.values().size_bytes());
  for (index_type k = 0; k != length; ++k)
  {
    auto const angle = pi * static_cast<double>(k) / n;
    // An even window is centred between two samples.
    spectrum.values()[k] = chebyshev_polynomial(length - 1, beta * std::cos(angle)) *
                           std::polar(1.0, length % 2 == 0 ? -angle : 0.0);
  }
  impl::primitive::Fft const fft{impl::primitive::Fft::Kind::forward, impl::Type::cf64, 0,
                                 static_cast<std::int64_t>(length)};
  auto const transform = impl::cpu::line_transform(fft);
  impl::Aligned_buffer const scratch(transform->scratch_bytes());
  transform->run(spectrum.values().data(), weights.data(), 1, {scratch.data()});

  auto const* centred_at_zero = weights.as<complex<double>>();
  return window<T>(length, [&](double k) {
    auto const from = (static_cast<index_type>(k) + (length + 1) / 2) % length;
    return (centred_at_zero[from] / centred_at_zero[0]).real();
  });
}

template <impl::Weight T>
const_Vector<T> hamming(length_type length)
{
  return raised_cosine<T>(length, 0.54);
}

template <impl::Weight T>
const_Vector<T> hann(length_type length)
{
  return raised_cosine<T>(length, 0.5);
}

template <impl::Weight T>
const_Vector<T> taylor(length_type length, length_type nbar, double sidelobe_db)
{
  impl::positive_count("clvsip::taylor", "nbar", nbar);
  if (!(sidelobe_db > 0 && sidelobe_db <= 300))
    impl::reject(
        "clvsip::taylor",
        fmt::format("sidelobe_db is {}, but must be above 0 and at most 300: 35 puts the side "
                    "lobes 35 dB below the peak.",
                    sidelobe_db));
  std::vector<double> coefficients(nbar, 1);
  for (length_type m = 1; m != nbar; ++m)
    coefficients[m] = taylor_coefficient(m, nbar, sidelobe_db);
  auto const n = static_cast<double>(length);
  auto const weight = [&](double from_middle) {
    double sum = 0;
    for (length_type m = 0; m != nbar; ++m)
      sum += coefficients[m] * std::cos(2 * pi * static_cast<double>(m) * from_middle / n);
    return sum;
  };
  return window<T>(length,
                   [&, peak = weight(0)](double k) { return weight(k - (n - 1) / 2) / peak; });
}

template const_Vector<float> blackman(length_type);
template const_Vector<double> blackman(length_type);
template const_Vector<float> cheby(length_type, double);
template const_Vector<double> cheby(length_type, double);
template const_Vector<float> hamming(length_type);
template const_Vector<double> hamming(length_type);
template const_Vector<float> hann(length_type);
template const_Vector<double> hann(length_type);
template const_Vector<float> hanning(length_type);
template const_Vector<double> hanning(length_type);
template const_Vector<float> kaiser(length_type, double);
template const_Vector<double> kaiser(length_type, double);
template const_Vector<float> taylor(length_type, length_type, double);
template const_Vector<double> taylor(length_type, length_type, double);

} // namespace clvsip

namespace vsip
{

const_Vector<scalar_f> blackman(length_type length) { return clvsip::blackman<scalar_f>(length); }
const_Vector<scalar_f> hanning(length_type length) { return clvsip::hanning<scalar_f>(length); }

const_Vector<scalar_f> cheby(length_type length, scalar_f ripple)
{
  return clvsip::cheby<scalar_f>(length, ripple);
}

const_Vector<scalar_f> kaiser(length_type length, scalar_f beta)
{
  return clvsip::kaiser<scalar_f>(length, beta);
}

} // namespace vsip
