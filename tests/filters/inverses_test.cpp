// Istft, and the analytic signal.

#include "support/test.hpp"

#include <clvsip/arrays.hpp>
#include <clvsip/spectra.hpp>

using namespace vsip;
using namespace clvsip;
using namespace test;

namespace
{

/// The least-squares samples for any spectra, by their definition.
Values overlap_added(Values const& spectra, Values const& window, std::size_t hop, std::size_t size)
{
  auto const count = spectra.size() / size;
  auto const segments = scaled(dft(spectra, {count, size}, 1, 1), 1.0 / size);
  Values sums((count - 1) * hop + window.size());
  Values weights(sums.size());
  for (std::size_t m = 0; m != count; ++m)
    for (std::size_t n = 0; n != window.size(); ++n)
    {
      sums[m * hop + n] += window[n] * segments[m * size + n];
      weights[m * hop + n] += window[n] * window[n];
    }
  return tabulate(sums.size(), [&](std::size_t n) { return sums[n] / weights[n]; });
}

Values analytic(Values const& x, std::vector<std::size_t> const& sizes, std::size_t axis)
{
  auto spectrum = dft(x, sizes, axis, -1);
  auto const length = sizes[axis];
  for (std::size_t i = 0; i != spectrum.size(); ++i)
    if (auto const k = axis == 0 ? i / sizes[1] : i % length; k != 0 && 2 * k != length)
      spectrum[i] *= 2 * k < length ? 2 : 0;
  return scaled(dft(spectrum, sizes, axis, 1), 1.0 / length);
}

} // namespace

TEST_CASE("Istft gives the least-squares samples of any spectra, in any pieces")
{
  ON_EACH_BACKEND;
  auto const hop = GENERATE(as<length_type>(), 1, 7, 25, 50);
  auto const count = GENERATE(as<length_type>(), 2, 61);
  CAPTURE(hop, count);
  Vector<float> const window(50);
  Matrix<Cfloat> const spectra(count, 64);
  auto const expected = overlap_added(randomise(spectra), randomise(window, 0.2, 1), hop, 64);

  Istft<> inverse(window, hop, 64);
  for (int stream = 0; stream != 2; ++stream)
  {
    auto samples = make_vector<Cfloat>(expected.size(), Striding::strided);
    length_type done = 0;
    for (length_type first = 0, rows = 0; first != count; first += rows)
    {
      rows = std::min(3 * rows + 1, count - first);
      done += inverse(spectra(Domain<1>(first, 1, rows), whole_domain),
                      samples(Domain<1>(done, 1, samples.size() - done)));
    }
    CHECK(done == count * hop);
    samples(Domain<1>(done, 1, samples.size() - done)) = inverse.finish();
    CHECK(relative_error(values_of(samples), expected) < 1e-5);
  }
}

TEMPLATE_TEST_CASE("Istft undoes Stft, and a copy has its own state", "", float, Cdouble)
{
  ON_EACH_BACKEND;
  auto const window = hann<double>(129)(Domain<1>(128));
  Vector<TestType> const x(128 + 40 * 32);
  auto expected = randomise(x);
  // The window gives the first sample no weight.
  expected[0] = 0;
  auto const spectra = Stft<TestType>(window, 32)(x);

  Istft<TestType> inverse(window, 32);
  Vector<TestType> y(x.size());
  y(Domain<1>(320)) = inverse(spectra(Domain<1>(10), whole_domain));
  auto copy = inverse;
  inverse(spectra);
  y(Domain<1>(320, 1, 31 * 32UL)) = copy(spectra(Domain<1>(10, 1, 31), whole_domain));
  y(Domain<1>(41 * 32UL, 1, 96)) = copy.finish();
  // At the ends, small weights magnify the rounding.
  check_each(values_of(y), expected, tolerance<TestType>(1e-3));
  Domain<1> const middle(64, 1, x.size() - 128);
  CHECK(relative_error(values_of(y(middle)), values_of(x(middle))) < tolerance<TestType>(1e-6));
  CHECK(copy.finish().size() == 0);
}

TEST_CASE("Istft refuses windows that lose samples, and sizes that do not agree")
{
  CHECK_THROWS_WITH(Istft<>(hamming(8), 9), has_text("windows of 8 leave out some samples"));
  CHECK_THROWS_WITH(Istft<>(hann(8), 8), has_text("sample 0 of each hop no weight"));
  CHECK_THROWS_WITH(Istft<>(hann(8), 0), has_text("the hop is 0"));
  CHECK_THROWS_WITH(Istft<>(hann(8), 2, 4), has_text("the FFT's size is 4"));
  Istft<float> inverse(hann(8), 2);
  CHECK_THROWS_WITH(inverse(Matrix<Cfloat>(3, 8)), has_text("a row of 5 bins"));
  CHECK_THROWS_WITH(inverse(Matrix<Cfloat>(3, 5), Vector<float>(5)),
                    has_text("this input gives 6"));
  CHECK(inverse(Matrix<Cfloat>(0, 5)).size() == 0);
}

TEST_CASE("the analytic signal keeps the positive frequencies, in one kernel")
{
  ON_EACH_BACKEND;
  Matrix<float> const x(15, 256);
  auto const values = randomise(x);
  Meter const meter;
  Matrix<float> const envelope = mag(analytic_signal(2.F * x));
  CHECK(meter.read().kernel_launches == (is_on_device() ? 1U : 0U));
  auto const expected = analytic(values, {15, 256}, 1);
  check_each(values_of(envelope), tabulate(x.size(), [&](auto i) { return 2 * abs(expected[i]); }),
             1e-5);

  CHECK(relative_error(values_of(analytic_signal<0>(Matrix<double>(x))),
                       analytic(values, {15, 256}, 0)) < 1e-13);
  check_each(values_of(analytic_signal(Vector<short>(1, 3))), {3});
  CHECK(analytic_signal(Vector<float>(0)).size() == 0);
}
