#include "support/test.hpp"

#include <clvsip/spectra.hpp>
#include <vsip/math.hpp>

using namespace vsip;
using namespace clvsip;
using namespace test;

namespace
{

struct Framing
{
  length_type window;
  length_type hop;
  length_type fft;
};

/// Segments x bins.
Values short_time_dft(Values const& x, Values const& window, Framing const& c, length_type bins)
{
  Values all;
  for (std::size_t first = 0; first + c.window <= x.size(); first += c.hop)
  {
    auto const segment =
        tabulate(c.fft, [&](std::size_t i) { return i < c.window ? x[first + i] * window[i] : 0; });
    auto spectrum = dft(segment, {c.fft}, 0, -1);
    spectrum.resize(bins);
    all.insert(all.end(), spectrum.begin(), spectrum.end());
  }
  return all;
}

template <typename T>
void check_spectra(Framing const& c, Striding layout)
{
  CAPTURE(c.window, c.hop, c.fft, layout);
  Vector<float> const weights(c.window);
  auto const window = randomise(weights);
  auto const x = make_vector<T>(1000, layout);
  auto const bins = impl::Complex<T> ? c.fft : c.fft / 2 + 1;
  auto const expected = short_time_dft(randomise(x), window, c, bins);
  auto const segments = expected.size() / bins;

  Stft<T> stft(weights, c.hop, c.fft);
  Welch<T> welch(weights, c.hop, c.fft);
  auto y = make_matrix<typename Stft<T>::output_type>(segments, bins, layout);
  length_type first = 0;
  length_type done = 0;
  for (length_type const piece : {401, 0, 1, 3, 95, 500})
  {
    auto const samples = x(Domain<1>(first, 1, piece));
    done += stft(samples, y(Domain<1>(done, 1, segments - done), whole_domain));
    welch(samples);
    first += piece;
  }
  CHECK(done == segments);
  CHECK(relative_error(values_of(y), expected) < tolerance<T>(2e-6));

  auto const power = tabulate(bins, [&](std::size_t k) {
    double sum = 0;
    for (std::size_t m = 0; m != segments; ++m)
      sum += std::norm(expected[m * bins + k]);
    return sum / static_cast<double>(segments);
  });
  CHECK(welch.segments() == segments);
  CHECK(relative_error(values_of(welch.power()), power) < tolerance<T>(2e-6));

  double energy = 0;
  for (auto const weight : window)
    energy += std::norm(weight);
  auto const density = tabulate(bins, [&](std::size_t k) {
    return power[k] * (impl::Complex<T> || k == 0 || 2 * k == c.fft ? 1. : 2.) / (48e3 * energy);
  });
  CHECK(relative_error(values_of(welch.density(48e3)), density) < tolerance<T>(2e-6));
}

} // namespace

TEST_CASE("the windows have SciPy's values")
{
  check_each(values_of(hamming(5)), {0.08, 0.54, 1, 0.54, 0.08}, 1e-7);
  check_each(values_of(hann(4)), {0, 0.75, 0.75, 0}, 1e-7);
  check_each(values_of(taylor(8, 4, 30)),
             {0.27934630, 0.51495990, 0.79730153, 0.97561072, 0.97561072, 0.79730153, 0.51495990,
              0.27934630},
             1e-7);
  check_each(values_of(taylor(7, 5, 45)),
             {0.12764692, 0.44175003, 0.82364059, 1.00000000, 0.82364059, 0.44175003, 0.12764692},
             1e-7);
  check_each(values_of(taylor(3, 1, 30)), {1, 1, 1});
  check_each(values_of(hann(1)), {1});
  CHECK(hamming(0).size() == 0);
}

TEST_CASE("spectra in pieces are those of the whole stream")
{
  ON_EACH_BACKEND;
  check_spectra<Cfloat>({32, 12, 32}, Striding::dense);
  check_spectra<Cfloat>({32, 75, 32}, Striding::dense);
  check_spectra<float>({13, 5, 16}, Striding::reversed);
  check_spectra<double>({9, 9, 9}, Striding::transposed);
}

TEST_CASE("small packets are copied once, and a copy of the object gathers its own")
{
  ON_EACH_BACKEND;
  Framing const c{256, 100, 256};
  Vector<Cfloat> const x(456);
  Vector<Cfloat> const other(456);
  auto const samples = randomise(x);
  auto forked = randomise(other);
  std::copy_n(samples.begin(), 304, forked.begin());
  auto const feed = [](Stft<>& stft, Vector<Cfloat> const& from, index_type first, index_type end) {
    Values all;
    for (auto n = first; n != end; n += 8)
      std::ranges::copy(values_of(stft(from(Domain<1>(n, 1, 8)))), std::back_inserter(all));
    return all;
  };

  Stft<> stft(hann(c.window), c.hop);
  auto spectra = feed(stft, x, 0, 264);
  for (index_type n = 264; n != 304; n += 8)
  {
    Meter const meter;
    feed(stft, x, n, n + 8);
    CHECK(meter.read().kernel_launches == (backend == Backend::opencl ? 1 : 0));
  }

  auto copy = stft;
  auto copys = spectra;
  for (index_type n = 304; n != 456; n += 8)
  {
    std::ranges::copy(feed(stft, x, n, n + 8), std::back_inserter(spectra));
    std::ranges::copy(feed(copy, other, n, n + 8), std::back_inserter(copys));
  }
  auto const window = values_of(hann(c.window));
  CHECK(relative_error(spectra, short_time_dft(samples, window, c, 256)) < 2e-6);
  CHECK(relative_error(copys, short_time_dft(forked, window, c, 256)) < 2e-6);
}

TEST_CASE("an expression, the window, the padding, the transform and its power are one kernel")
{
  ON_EACH_BACKEND;
  Vector<Cfloat> const x(240);
  Framing const c{24, 24, 32};
  auto expected = short_time_dft(scaled(randomise(x), 2), values_of(hann(24)), c, 32);
  for (auto& value : expected)
    value = std::norm(value);
  Stft<> stft(hann(24), 24, 32);
  Matrix<float> power(10, 32);
  Meter const meter;
  power = magsq(stft(2 * x));
  CHECK(meter.read().kernel_launches == (backend == Backend::opencl ? 1 : 0));
  CHECK(relative_error(values_of(power), expected) < 2e-6);
}

TEST_CASE("Welch's mean does not drift, and a copy has its own")
{
  Vector<float> const x(1, 0.3F);
  Welch<float> welch(Vector<float>(1, 1.F), 1);
  for (int call = 0; call != 20'000; ++call)
    welch(x);
  auto const copy = welch;
  welch.reset();
  welch(10 * x);
  check_each(values_of(copy.power()), {0.09}, 3e-8);
  check_each(values_of(welch.power()), {9}, 3e-7);
}

TEST_CASE("spectra name their bad arguments")
{
  CHECK_THROWS_WITH(taylor(8, 0, 30), has_text("clvsip::taylor: nbar is 0"));
  CHECK_THROWS_WITH(taylor(8, 4, -30), has_text("sidelobe_db is -30"));
  CHECK_THROWS_WITH(taylor(8, 4, 7000), has_text("at most 300"));
  CHECK_THROWS_WITH(Stft<>(hann(0), 1), has_text("the window's length is 0"));
  CHECK_THROWS_WITH(Stft<>(hann(8), 0), has_text("the hop is 0"));
  CHECK_THROWS_WITH(Welch<>(hann(8), 4, 7), has_text("clvsip::Welch: the FFT's size is 7"));
  CHECK_THROWS_WITH(Welch<>(hann(8), 4).power(), has_text("needs 8 samples"));
  CHECK_THROWS_WITH(Welch<>(hann(8), 4).density(0), has_text("the sample rate is 0"));
  CHECK_THROWS_WITH(Stft<>(hann(8), 4)(Vector<Cfloat>(16), Matrix<Cfloat>(2, 8)),
                    has_text("size 2 x 8, but this input gives 3 x 8"));
}
