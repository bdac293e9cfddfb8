// Filter design, Resampler, Mixer and Channelizer.

#include "filters/reference.hpp"
#include "support/test.hpp"

#include <clvsip/filters.hpp>
#include <clvsip/spectra.hpp>

using namespace vsip;
using namespace clvsip;
using namespace test;

namespace
{

constexpr std::array<length_type, 6> pieces{1, 700, 0, 2, 3, 1294};
constexpr length_type stream_length = 2000;

/// exp(j 2 pi numerator / denominator), with the whole turns taken out in integers.
Value turned(std::uint64_t numerator, std::uint64_t denominator)
{
  return std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(numerator % denominator) /
                             static_cast<double>(denominator));
}

template <typename T>
void check_resampler(length_type up, length_type down, length_type length, length_type channels,
                     Striding layout)
{
  CAPTURE(up, down, length, channels, layout);
  Vector<T> const taps(length);
  auto const x = make_matrix<T>(channels, stream_length, layout);
  auto const expected = resampled(randomise(x), channels, randomise(taps), up, down);
  Resampler<T> resampler(taps, up, down, channels);
  auto const count = resampler.output_count(stream_length);
  auto y = make_matrix<T>(channels, count, layout);
  length_type done = 0;
  for (length_type first = 0; auto const piece : pieces)
    done += resampler(x(whole_domain, Domain<1>(std::exchange(first, first + piece), 1, piece)),
                      y(whole_domain, Domain<1>(done, 1, count - done)));
  CHECK(done == count);
  auto const in_pieces = values_of(y);
  CHECK(relative_error(in_pieces, expected) < tolerance<T>(1e-5));

  resampler.reset();
  resampler(x, y);
  check_each(values_of(y), in_pieces);
}

template <typename T>
void check_channelizer(length_type bands, length_type decimation, length_type length,
                       Striding layout)
{
  CAPTURE(bands, decimation, length, layout);
  Vector<float> const prototype(length);
  auto const taps = randomise(prototype);
  auto const x = make_vector<T>(stream_length, layout);
  auto const stream = randomise(x);
  auto const channels = impl::Complex<T> ? bands : bands / 2 + 1;
  auto const mixed = tabulate(channels * stream_length, [&](std::size_t at) {
    return stream[at % stream_length] *
           std::conj(turned(at / stream_length * (at % stream_length), bands));
  });
  auto const expected = resampled(mixed, channels, taps, 1, decimation);

  Channelizer<T> channelizer(prototype, bands, decimation);
  auto const count = channelizer.output_count(stream_length);
  auto y = make_matrix<typename Channelizer<T>::output_type>(channels, count, layout);
  length_type done = 0;
  for (length_type first = 0; auto const piece : pieces)
    done += channelizer(x(Domain<1>(std::exchange(first, first + piece), 1, piece)),
                        y(whole_domain, Domain<1>(done, 1, count - done)));
  CHECK(done == count);
  CHECK(relative_error(values_of(y), expected) < tolerance<T>(1e-5));
}

} // namespace

TEST_CASE("windowed-sinc filters have the taps of SciPy's firwin")
{
  check_each(values_of(low_pass(hamming(7), 4.8e3, 48e3)),
             {0.01349692, 0.07845087, 0.24086247, 0.33437947, 0.24086247, 0.07845087, 0.01349692},
             1e-7);
  check_each(values_of(high_pass(hamming(7), 0.3)),
             {0.00545737, 0.03172097, -0.25497236, 0.43752807, -0.25497236, 0.03172097, 0.00545737},
             1e-7);
  check_each(values_of(band_pass(hamming(8), 0.1, 0.3)),
             {-0.00547127, -0.09697074, -0.10250691, 0.45692757, 0.45692757, -0.10250691,
              -0.09697074, -0.00547127},
             1e-7);
  check_each(values_of(band_stop(Vector<double>(5, 1.), 0.1, 0.3)),
             {0.285260730634524, -0.134681847482009, 0.698842233694969, -0.134681847482009,
              0.285260730634524},
             1e-14);
}

TEST_CASE("a resampler gives the same bits in pieces as at once")
{
  ON_EACH_BACKEND;
  check_resampler<float>(160, 147, 3201, 1, Striding::dense);
  // Fewer taps than phases, and so outputs with no term.
  check_resampler<float>(5, 1, 3, 3, Striding::transposed);
  // A common factor, and more inputs for a group than its local memory holds.
  check_resampler<Cdouble>(4, 38, 301, 2, Striding::reversed);
}

TEST_CASE("the default resampler keeps a tone, whole outputs late, in one kernel")
{
  ON_EACH_BACKEND;
  Resampler<Cfloat> resampler(48'000, 44'100);
  Vector<float> const ones(4410, 1.F);
  Vector<Cfloat> y(4800);
  Meter const meter;
  y = 2 * resampler(Mixer(1000, 44'100)(ones));
  CHECK(meter.read().kernel_launches == (backend == Backend::opencl ? 1 : 0));
  REQUIRE(resampler.delay() == 11);
  check_each(values_of(y(Domain<1>(59, 1, 4700))),
             tabulate(4700, [](std::size_t k) { return 2. * turned(k, 48); }), 2e-3);
}

TEST_CASE("the default resampler is SciPy's resample_poly")
{
  Vector<float> x(60, 0.F);
  x.put(1, 1);
  Resampler<> resampler(2, 3);
  check_each(values_of(resampler(x)(Domain<1>(10, 1, 4))),
             {0.27310443, 0.55029545, -0.13252648, 0.06968268}, 1e-6);
  check_each(values_of(Resampler<>(7, 7)(x)), values_of(x));
}

TEST_CASE("a mixer's phase is exact after 10^10 samples")
{
  ON_EACH_BACKEND;
  constexpr std::uint64_t far = 10'000'000'000;
  constexpr std::uint64_t rate = 3'000'000;
  auto const frequency = GENERATE(as<std::int64_t>(), 1'000'000, -1'234'567, 7'000'001);
  auto const expected = [&](std::uint64_t first) {
    return tabulate(200, [&](std::size_t at) {
      return turned((first + at % 100) * ((frequency + rate) % rate), rate) * std::polar(1., 0.5);
    });
  };
  Mixer mixer(static_cast<double>(frequency), rate, 0.5);
  mixer.seek(far);
  Matrix<Cdouble> const wide = mixer(Matrix<double>(2, 100, 1.));
  Matrix<Cfloat> const narrow = mixer(Matrix<complex<short>>(2, 100, complex<short>(1, 0)));
  check_each(values_of(wide), expected(far), 4e-9);
  check_each(values_of(narrow), expected(far + 100), 5e-7);
  CHECK(mixer.position() == far + 200);
}

TEST_CASE("each channel of a channelizer is the stream mixed down, filtered and decimated")
{
  ON_EACH_BACKEND;
  check_channelizer<Cfloat>(8, 8, 61, Striding::dense);
  check_channelizer<double>(6, 4, 200, Striding::reversed);
}

TEST_CASE("a channelizer's filter and transform are one kernel, after two copies")
{
  test::Forced_backend const forced(Backend::opencl);
  Vector<Cfloat> const x(stream_length, Cfloat(1));
  Channelizer<> channelizer(low_pass(hamming(61), 1. / 16), 8);
  channelizer(x);
  Matrix<Cfloat> const y(8, stream_length / 8);
  Meter const meter;
  channelizer(x, y);
  CHECK(meter.read().kernel_launches == 3);
  check_each(values_of(y.col(0)), {1, 0, 0, 0, 0, 0, 0, 0}, 5e-3);
}

TEST_CASE("designs, resamplers, mixers and channelizers name their bad arguments")
{
  auto const nan = poison<double>();
  CHECK_THROWS_WITH(low_pass(hann(9), 1000), has_text("clvsip::low_pass: the cutoff is 1000"));
  CHECK_THROWS_WITH(low_pass(hann(9), nan), has_text("the cutoff is nan"));
  CHECK_THROWS_WITH(low_pass(hann(2), 0.1), has_text("the gain is 0"));
  CHECK_THROWS_WITH(low_pass(hann(0), 0.1), has_text("the window's length is 0"));
  CHECK_THROWS_WITH(band_pass(hann(9), 0.3, 0.1), has_text("0.3 to 0.1, but must rise"));
  CHECK_THROWS_WITH(high_pass(hann(8), 0.1), has_text("odd length"));
  CHECK_THROWS_WITH(Resampler<>(0, 1), has_text("clvsip::Resampler: up is 0"));
  CHECK_THROWS_WITH(Resampler<>(hann(9), 3'000'001, 2), has_text("two steps"));
  CHECK_THROWS_WITH(Resampler<>(3, 2, 2)(hann(9)), has_text("made for 2"));
  CHECK_THROWS_WITH(Resampler<>(3, 2)(hann(8), Vector<float>(11)), has_text("gives 12"));
  CHECK_THROWS_WITH(Mixer(nan), has_text("clvsip::Mixer: the frequency is nan"));
  CHECK_THROWS_WITH(Mixer(1, 0), has_text("the sample rate is 0"));
  CHECK_THROWS_WITH(Mixer(1, 4, nan), has_text("the phase is nan"));
  CHECK_THROWS_WITH(Channelizer<>(hann(9), 0), has_text("the number of bands is 0"));
  CHECK_THROWS_WITH(Channelizer<>(hann(9), 4)(hann(8), Matrix<Cfloat>(2, 4)),
                    has_text("gives 4 x 2"));
}
