#include "support/test.hpp"

#include <clvsip/windows.hpp>
#include <vsip/signal.hpp>

#include <numbers>

using namespace vsip;
using namespace test;

namespace
{

/// By its power series.
double bessel_i0(double x)
{
  double sum = 1;
  double term = 1;
  for (int k = 1; k != 100; ++k)
    sum += term *= x * x / (4.0 * k * k);
  return sum;
}

} // namespace

TEST_CASE("windows follow their formulas")
{
  using std::numbers::pi;
  auto const n = GENERATE(as<length_type>(), 2, 15, 128, 4099);
  auto const last = static_cast<double>(n - 1);
  check_each(
      values_of(hanning(n)),
      tabulate(n, [&](double k) { return std::pow(std::sin(pi * (k + 1) / (last + 2)), 2); }),
      1e-7);
  check_each(values_of(blackman(n)),
             tabulate(n,
                      [&](double k) {
                        return 0.42 - 0.5 * std::cos(2 * pi * k / last) +
                               0.08 * std::cos(4 * pi * k / last);
                      }),
             1e-7);
  check_each(values_of(kaiser(n, 6.5F)),
             tabulate(n,
                      [&](double k) {
                        return bessel_i0(6.5 * std::sqrt(1 - std::pow(2 * k / last - 1, 2))) /
                               bessel_i0(6.5);
                      }),
             1e-7);
}

TEST_CASE("a Chebyshev window is symmetric, with level side lobes")
{
  auto const n = GENERATE(as<length_type>(), 24, 31);
  auto weights = values_of(cheby(n, 60));
  check_each(weights, Values(weights.rbegin(), weights.rend()), 1e-7);
  CHECK(weights[n / 2].real() == 1);
  if (n == 24)
    check_each({weights[0], weights[1]}, {0.01936, 0.04532}, 1e-5);

  weights.resize(4096);
  auto const spectrum = dft(weights, {4096}, 0, -1);
  double side_lobe = 0;
  for (index_type k = 512; k != 2048; ++k)
    side_lobe = std::max(side_lobe, std::abs(spectrum[k] / spectrum[0]));
  CHECK(std::abs(20 * std::log10(side_lobe) + 60) < 0.05);
}

TEST_CASE("a window of one point is 1")
{
  check_each({hanning(1).get(0), blackman(1).get(0), kaiser(1, 3).get(0), cheby(1, 60).get(0)},
             Values(4, 1));
}

TEST_CASE("windows in double have SciPy's values")
{
  auto const check_start = [](const_Vector<double> const& window, Values const& expected) {
    check_each(values_of(window(Domain<1>(3))), expected, 1e-13);
  };
  check_start(clvsip::hann<double>(8), {0, 0.188255099070633, 0.611260466978157});
  check_start(clvsip::hamming<double>(8), {0.08, 0.253194691144983, 0.642359629619905});
  check_start(clvsip::blackman<double>(8), {0, 0.090453424354128, 0.459182957545964});
  check_start(clvsip::hanning<double>(8), {0.116977778440511, 0.413175911166535, 0.75});
  check_start(clvsip::kaiser<double>(8, 6.1),
              {0.013575374347781, 0.193821540191994, 0.5855983031264});
  check_start(clvsip::taylor<double>(8, 4, 35),
              {0.207188513486017, 0.46134978499323, 0.768088616728677});
  check_start(clvsip::cheby<double>(9, 60),
              {0.051852743200595, 0.227089368656624, 0.537882842237694});
}
