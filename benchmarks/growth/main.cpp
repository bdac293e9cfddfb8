// How the time of filters and spectra grows with large kernels, small packets and sparse NaNs.
// CLVSIP_BACKEND chooses the backend.

#include <clvsip/control.hpp>
#include <clvsip/filters.hpp>
#include <clvsip/spectra.hpp>
#include <vsip/initfin.hpp>
#include <vsip/random.hpp>
#include <vsip/signal.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <limits>

using namespace vsip;

namespace
{

/// The best of a few runs, of which the first builds the kernels.
double milliseconds_for(auto const& work)
{
  auto best = std::numeric_limits<double>::infinity();
  for (int run = 0; run != 4; ++run)
  {
    clvsip::sync();
    auto const start = std::chrono::steady_clock::now();
    work();
    clvsip::sync();
    std::chrono::duration<double, std::milli> const time = std::chrono::steady_clock::now() - start;
    best = std::min(best, time.count());
  }
  return best;
}

template <alg_hint_type Hint>
double time_convolution(length_type side, length_type taps)
{
  Rand<float> random(1);
  Matrix<float> const kernel = random.randn(taps, taps);
  Matrix<float> const x = random.randn(side, side);
  Matrix<float> const y(side, side);
  Convolution<const_Matrix, nonsym, support_same, float, 0, Hint> const convolve(kernel,
                                                                                 {side, side});
  return milliseconds_for([&] { convolve(x, y); });
}

template <alg_hint_type Hint>
double time_correlation(length_type side)
{
  Matrix<float> const x = Rand<float>(1).randn(side, side);
  Matrix<float> const y(2 * side - 1, 2 * side - 1);
  Correlation<const_Matrix, support_full, float, 0, Hint> const correlate({side, side},
                                                                          {side, side});
  return milliseconds_for([&] { correlate(biased, x, x, y); });
}

double time_welch(length_type packet)
{
  constexpr length_type window = 1 << 20;
  clvsip::Welch<> welch(clvsip::hann(window), window / 2);
  Vector<cscalar_f> const x(packet, 1.F);
  return milliseconds_for([&] {
    for (length_type n = 0; n < 4 * window; n += packet)
      welch(x);
  });
}

double time_fir(length_type spacing, float value)
{
  constexpr length_type length = 1 << 20;
  Rand<float> random(1);
  Vector<float> const x = random.randn(length);
  Vector<float> const y(length);
  for (auto n = spacing / 2; n < length; n += spacing)
    x.put(n, value);
  Fir<float> fir(random.randn(20'000), length);
  return milliseconds_for([&] { fir(x, y); });
}

} // namespace

int main()
{
  vsipl const library;
  std::printf("Milliseconds\n");
  for (length_type const taps : {16, 32, 48, 64, 128})
    std::printf("Convolution of 1024 x 1024 with %zu x %zu: %.1f, or %.1f with alg_noise\n", taps,
                taps, time_convolution<alg_time>(1024, taps),
                time_convolution<alg_noise>(1024, taps));
  for (length_type const side : {64, 128, 256})
    std::printf("Full correlation of %zu x %zu: %.1f, or %.1f with alg_noise\n", side, side,
                time_correlation<alg_time>(side), time_correlation<alg_noise>(side));
  for (length_type const packet : {1 << 20, 4096, 256})
    std::printf("Welch of 2^22 samples, window 2^20, packets of %zu: %.1f\n", packet,
                time_welch(packet));
  using Limits = std::numeric_limits<float>;
  for (length_type const spacing : {100'000, 25'000, 1000})
    std::printf(
        "Fir of 2^20 samples, 20000 taps, one in %zu is 1, NaN, infinite: %.1f, %.1f, %.1f\n",
        spacing, time_fir(spacing, 1), time_fir(spacing, Limits::quiet_NaN()),
        time_fir(spacing, Limits::infinity()));
}
