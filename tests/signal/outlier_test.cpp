// One large input must not spoil the outputs of a long filter that it is no term of.
// CTest also runs this file with the limits of a small device, where a segment takes three kernels.

#include "support/test.hpp"

#include <clvsip/filters.hpp>
#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

namespace
{

/// The worst error among the outputs, each over the most that its own inputs could give. Output k
/// is the sum of taps[i] x[phase + k decimation - i].
double worst_error(Values const& outputs, Values const& taps, Values const& x,
                   std::size_t decimation = 1, std::size_t phase = 0)
{
  double gain = 0;
  for (auto const tap : taps)
    gain += std::abs(tap);
  double worst = 0;
  for (std::size_t k = 0; k != outputs.size(); ++k)
  {
    auto const newest = phase + k * decimation;
    Value sum;
    double loudest = 0;
    for (auto n = newest - std::min(newest, taps.size() - 1); n <= newest && n < x.size(); ++n)
    {
      sum += taps[newest - n] * x[n];
      loudest = std::max({loudest, std::abs(x[n].real()), std::abs(x[n].imag())});
    }
    if (outputs[k] != sum)
    {
      auto const error = std::abs(outputs[k] - sum) / (gain * loudest);
      worst = std::isnan(error) ? INFINITY : std::max(worst, error);
    }
  }
  return worst;
}

/// Two glitches of different sizes, a burst, and a pulse in silence. All are exact in float.
Values troubled_stream(std::size_t length, bool is_complex)
{
  auto x = random_values(length, is_complex);
  x[1] = 0x1p30;
  x[length / 2 - 2] = -0x1p66;
  x[length / 2 + 300] = 0x1p24;
  for (auto n = length / 5; n != length / 5 + 150; ++n)
    x[n] *= 0x1p20;
  std::fill(x.end() - std::ssize(x) / 4, x.end() - 9, 0);
  x[length - length / 8] = 1;
  return x;
}

/// The stream comes in two calls, so that a glitch is in the history of the second.
template <typename T, alg_hint_type Hint = alg_time>
Values in_two_calls(Vector<T> const& kernel, Values const& stream, length_type decimation)
{
  auto const half = stream.size() / 2;
  Fir<T, nonsym, state_save, 0, Hint> fir(kernel, half, decimation);
  Vector<T> x(stream.size());
  Vector<T> y(2 * fir.output_size());
  set_values(x, stream);
  auto count = fir(x(Domain<1>(half)), y(Domain<1>(fir.output_size())));
  count += fir(x(Domain<1>(half, 1, half)), y(Domain<1>(count, 1, fir.output_size())));
  return values_of(y(Domain<1>(count)));
}

template <typename T, alg_hint_type Hint = alg_time>
double error_of_fir(length_type taps, Values const& stream, length_type decimation = 1)
{
  CAPTURE(taps, decimation);
  Vector<T> const kernel(taps);
  auto const weights = randomise(kernel);
  return worst_error(in_two_calls<T, Hint>(kernel, stream, decimation), weights, stream,
                     decimation);
}

/// Lone NaNs, a run of them, infinities that meet each other and a NaN, and a glitch beside one.
template <typename T>
void check_non_finite(length_type taps, length_type length, length_type decimation = 1)
{
  CAPTURE(taps, length, decimation);
  auto const nan = poison<double>();
  auto const infinity = std::numeric_limits<double>::infinity();
  auto stream = random_values(length, impl::Complex<T>);
  auto const tenth = length / 10;
  stream[0] = stream[length / 2 - 3] = stream[length - 1] = nan;
  std::fill_n(&stream[2 * tenth], 40, nan);
  stream[3 * tenth] = stream[3 * tenth + 5] = infinity;
  stream[3 * tenth + taps / 2] = -infinity;
  stream[7 * tenth] = impl::Complex<T> ? Value(0, infinity) : -infinity;
  stream[7 * tenth + 2] = impl::Complex<T> ? Value(1, nan) : nan;
  stream[7 * tenth + 4] = infinity;
  stream[7 * tenth + 9] = 0x1p40;

  Vector<T> const kernel(taps);
  randomise(kernel, 0.5, 1);
  kernel.put(3, 0);
  kernel.put(taps / 3, -1);
  auto const actual = in_two_calls(kernel, stream, decimation);
  clvsip::Scoped_backend const scope(Backend::cpu);
  auto const expected = in_two_calls<T, alg_noise>(kernel, stream, decimation);
  auto const is_same = [&](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b)) ||
           (std::isfinite(b) &&
            std::abs(a - b) < tolerance<T>(1e-5) * (std::abs(b) + static_cast<double>(taps)));
  };
  auto const wrong = std::ranges::mismatch(actual, expected, [&](Value a, Value b) {
                       return is_same(a.real(), b.real()) && is_same(a.imag(), b.imag());
                     }).in1;
  CHECK(wrong - actual.begin() == std::ssize(expected));
}

} // namespace

TEST_CASE("outliers reach only the outputs that they are terms of")
{
  ON_EACH_BACKEND;
  auto const stream = troubled_stream(8002, false);
  CHECK(error_of_fir<float>(65, stream) < 1e-6);
  CHECK(error_of_fir<float>(170, stream, 3) < 1e-6);
  CHECK(error_of_fir<float>(700, stream) < 1e-6);
  CHECK(error_of_fir<double>(90, stream) < 1e-14);
  CHECK(error_of_fir<Cfloat>(30, troubled_stream(8002, true)) < 1e-6);
}

TEST_CASE("a glitch is found wherever it lies")
{
  ON_EACH_BACKEND;
  for (std::size_t at = 3; at < 4000; at += 131)
  {
    CAPTURE(at);
    auto stream = random_values(4000, false);
    stream[at] = 0x1p24;
    CHECK(error_of_fir<float>(65, stream) < 1e-5);
  }
}

TEST_CASE("NaN and infinities give what direct sums do")
{
  ON_EACH_BACKEND;
  check_non_finite<float>(65, 8002);
  check_non_finite<float>(170, 8002, 3);
  check_non_finite<float>(700, 8002);
  check_non_finite<double>(90, 8002);
  check_non_finite<Cfloat>(30, 8002);
  check_non_finite<float>(9000, 150'000);
}

TEST_CASE("a NaN leaves the outputs around it to the transform")
{
  ON_EACH_BACKEND;
  Vector<float> const kernel(700);
  randomise(kernel);
  auto stream = random_values(8002, false);
  stream[2000] = 0;
  auto expected = in_two_calls(kernel, stream, 1);
  std::fill_n(&expected[2000], 700, poison<double>());
  stream[2000] = poison<double>();
  auto const actual = in_two_calls(kernel, stream, 1);
  // A direct sum would have other bits. The first outputs have few terms, and may be summed so.
  check_each({actual.begin() + 100, actual.end()}, {expected.begin() + 100, expected.end()});
}

TEST_CASE("a convolution is guarded too, out to its ends")
{
  ON_EACH_BACKEND;
  Vector<float> const kernel(100);
  auto const taps = randomise(kernel);
  auto const stream = troubled_stream(GENERATE(700, 5000), false);
  Vector<float> const x(stream.size());
  set_values(x, stream);
  Convolution<const_Vector, nonsym, support_full, float> const full(kernel, x.size());
  Convolution<const_Vector, nonsym, support_min, float> const inner(kernel, x.size());
  CHECK(worst_error(values_of(full(x, Vector<float>(x.size() + 99))), taps, stream) < 1e-6);
  CHECK(worst_error(values_of(inner(x, Vector<float>(x.size() - 99))), taps, stream, 1, 99) < 1e-6);
}

TEST_CASE("each channel is guarded on its own")
{
  ON_EACH_BACKEND;
  length_type const channels = 9;
  length_type const length = 2000;
  Vector<float> const kernel(65);
  auto const taps = randomise(kernel);
  auto const layout = GENERATE(Striding::dense, Striding::transposed);
  auto x = make_matrix<float>(channels, length, layout);
  auto y = make_matrix<float>(channels, length, layout);
  for (index_type c = 0; c != channels; ++c)
    set_values(x.row(c), c % 2 ? troubled_stream(length, false) : random_values(length, false));
  clvsip::Multichannel_fir<float>(kernel, {channels, length})(x, y);
  for (index_type c = 0; c != channels; ++c)
    CHECK(worst_error(values_of(y.row(c)), taps, values_of(x.row(c))) < 1e-6);
}

TEST_CASE("alg_noise sums directly")
{
  ON_EACH_BACKEND;
  CHECK(error_of_fir<float, alg_noise>(1500, troubled_stream(8002, false)) < 1e-7);
  CHECK(error_of_fir<Cfloat, alg_noise>(200, troubled_stream(8002, true), 3) < 1e-7);

  // Sums of small integers are exact, and no transform's are.
  length_type const n = 5000;
  Vector<float> const ones(300, 1.F);
  Vector<float> x(n);
  Vector<float> doubled(n);
  auto const stream = tabulate(n, [](std::size_t i) { return static_cast<double>(i * i % 101); });
  set_values(x, stream);
  auto const taps = values_of(ones);
  Vector<float> y(n);
  Fir<float, nonsym, state_save, 0, alg_noise> fir(ones, n);
  doubled = 2.F * x;
  fir(doubled, y);
  check_each(values_of(doubled), scaled(stream, 2));
  CHECK(worst_error(values_of(y), taps, scaled(stream, 2)) == 0);

  Convolution<const_Vector, nonsym, support_full, float, 0, alg_noise> const convolve(ones, n);
  CHECK(worst_error(values_of(convolve(x, Vector<float>(n + 299))), taps, stream) == 0);
  Correlation<const_Vector, support_same, float, 0, alg_noise> const correlate(300, n);
  CHECK(worst_error(values_of(correlate(biased, ones, x, y)), taps, stream, 1, 149) == 0);
}
