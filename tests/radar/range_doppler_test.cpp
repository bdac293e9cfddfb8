#include "radar/scene.hpp"

#include <clvsip/radar.hpp>

using namespace vsip;
using namespace test;
using clvsip::Range_doppler;
using clvsip::Window;

namespace
{

struct Recipe
{
  length_type channels;
  length_type pulses;
  length_type samples;
  /// Zero for FMCW.
  length_type taps;
  bool remove_clutter;
  bool range_hann;
  bool doppler_hann;
};

double hann(bool wanted, std::size_t n, std::size_t length)
{
  return wanted && length > 3 ? std::pow(std::sin(std::numbers::pi * n / (length - 1)), 2) : 1;
}

/// One channel's spectrum by the definitions: range first, and correlation as a plain sum.
Values plain_spectrum(Recipe const& recipe, Values const& x, Values const& replica)
{
  auto const pulses = recipe.pulses;
  auto const samples = recipe.samples;
  auto const moving = tabulate(x.size(), [&](std::size_t i) {
    Value sum;
    for (std::size_t p = 0; p != pulses && recipe.remove_clutter; ++p)
      sum += x[p * samples + i % samples];
    return (x[i] - sum / static_cast<double>(pulses)) *
           hann(recipe.doppler_hann, i / samples, pulses);
  });
  auto const weighted = [&](std::size_t i) {
    return moving[i] * hann(recipe.range_hann, i % samples, samples);
  };
  auto const correlated = [&](std::size_t i) {
    Value sum;
    for (std::size_t n = 0; n != replica.size() && i % samples + n != samples; ++n)
      sum += moving[i + n] * conj(replica[n]) * hann(recipe.range_hann, n, replica.size());
    return sum;
  };
  auto const ranges = replica.empty() ? dft(tabulate(x.size(), weighted), {pulses, samples}, 1, -1)
                                      : tabulate(x.size(), correlated);
  return dft(ranges, {pulses, samples}, 0, -1);
}

/// Runs two different frames through one object, so that anything left from the first shows.
void check(Recipe const& recipe, clvsip::Range_doppler_options const& options)
{
  auto const pulses = recipe.pulses;
  auto const samples = recipe.samples;
  CAPTURE(recipe.channels, pulses, samples, recipe.taps);
  Vector<Cfloat> const replica(recipe.taps);
  auto const taps = randomise(replica);
  Domain<3> const size(recipe.channels, pulses, samples);
  auto process =
      taps.empty() ? Range_doppler(size, options) : Range_doppler(size, replica, options);

  Tensor<Cfloat> frame(recipe.channels, pulses, samples);
  Matrix<float> map(pulses, samples, poison<float>());
  for (int round = 0; round != 2; ++round)
  {
    Values expected(map.size());
    for (index_type channel = 0; channel != recipe.channels; ++channel)
    {
      // The mean of these values is the clutter.
      auto const x = randomise(frame(channel, whole_domain, whole_domain), 1, 3);
      auto const spectrum = plain_spectrum(recipe, x, taps);
      for (std::size_t i = 0; i != spectrum.size(); ++i)
        expected[(i + pulses / 2 * samples) % expected.size()] += norm(spectrum[i]);
    }
    process(frame, map);
    CHECK(relative_error(values_of(map), expected) < 1e-5);
  }
}

} // namespace

TEST_CASE("sweeps give the map of the definition")
{
  ON_EACH_BACKEND;
  check({3, 16, 64, 0, true, true, true}, {});
  check({1, 16, 64, 0, false, false, false}, {false, Window::none, Window::none});
}

TEST_CASE("pulses are compressed with no wrap, whatever the replica's length")
{
  ON_EACH_BACKEND;
  check({2, 16, 40, 25, true, false, true}, {});
  check({1, 16, 40, 26, true, true, true}, {.range_window = Window::hann});
  check({1, 16, 40, 90, true, true, true}, {.range_window = Window::hann});
}

TEST_CASE("odd and prime sizes keep Doppler bin 0 in row pulses / 2")
{
  ON_EACH_BACKEND;
  check({2, 15, 149, 0, true, true, true}, {});
  check({1, 37, 40, 7, true, false, true}, {});
}

TEST_CASE("one or two pulses or samples are not erased")
{
  ON_EACH_BACKEND;
  check({1, 1, 64, 0, false, true, false}, {});
  check({1, 2, 64, 0, true, true, false}, {});
  check({2, 16, 1, 0, true, false, true}, {});
  check({1, 1, 1, 1, false, false, false}, {.range_window = Window::hann});
}

TEST_CASE("a frame after the first builds nothing, allocates nothing and takes few kernels")
{
  Forced_backend const forced(Backend::opencl);
  bool const pulsed = GENERATE(false, true);
  CAPTURE(pulsed);
  Domain<3> const size(4, 16, 64);
  auto process = pulsed ? Range_doppler(size, Vector<Cfloat>(20, Cfloat(1))) : Range_doppler(size);
  clvsip::Cfar_detector detect(Domain<2>(16, 64));
  Tensor<Cfloat> frame(4, 16, 64);
  Matrix<float> map(16, 64);
  auto const next_frame = [&] {
    randomise(frame);
    process(frame, map);
    detect(map);
  };

  next_frame();
  Meter const meter;
  next_frame();
  auto const work = meter.read();
  CHECK(work.program_builds == 0);
  CHECK(work.device_allocations == 0);
  CHECK(work.kernel_launches <= 6);
  CHECK(work.bytes_to_device == copied(frame.size() * sizeof(Cfloat)));
}

TEST_CASE("each step of a pulsed radar is one kernel, and MTI costs none")
{
  ON_EACH_BACKEND;
  constexpr length_type samples = 24;
  Tensor<complex<short>> const frame(2, 7, samples);
  auto const x = randomise(frame, -30'000, 30'000);
  auto const replica = clvsip::chirp(5, 10, -2, 8);
  Vector<float> const window(5);
  auto const weights = randomise(window);
  clvsip::Pulse_compression<> const compress(Domain<3>(2, 5, samples), replica,
                                             clvsip::Correlation_ends::circular);
  clvsip::Doppler_filter<> const doppler(Domain<3>(2, 5, samples), window, 9);
  Tensor<float> power(2, 9, samples);
  Meter const meter;
  power = magsq(doppler(compress(clvsip::mti<3>(frame))));
  CHECK(meter.read().kernel_launches == (backend == Backend::opencl ? 2U : 0U));

  auto const expected = tabulate(power.size(), [&](std::size_t i) {
    auto const bin = static_cast<int>(i / samples % 9) - 4;
    Value sum;
    for (std::size_t p = 0; p != 5; ++p)
      for (std::size_t n = 0; n != 5; ++n)
      {
        auto const* const echo = &x[(i / samples / 9 * 7 + p) * samples + (i + n) % samples];
        sum += (echo[0] - 2. * echo[samples] + echo[2 * samples]) * weights[p] *
               phasor(0.2 * n - 0.04 * n * n - bin / 9. * p);
      }
    return norm(sum);
  });
  CHECK(relative_error(values_of(power), expected) < 1e-5);
}

TEST_CASE("a beam adds up the channels in phase for a wave from its own angle")
{
  ON_EACH_BACKEND;
  Vector<float> const positions(8);
  set_values(positions, tabulate(8, [](double c) { return c / 2; }));
  // Eight antennas half a wavelength apart have nulls a quarter apart in the sine.
  Vector<float> const angles(3);
  set_values(angles, {0, std::asin(0.25), std::asin(-0.5)});
  auto const wave = random_values(150, true);
  auto const frame = make_tensor<Cfloat>(8, 3, 50, GENERATE(Striding::dense, Striding::strided));
  set_values(frame, tabulate(frame.size(), [&](std::size_t i) {
               auto const channel = i / 150;
               return wave[i % 150] * phasor(channel * 0.125);
             }));

  check_each(values_of(clvsip::steering_vectors(Vector<float>(1, 500.F), Vector<double>(1, 0.5))),
             {phasor(500 * std::sin(0.5))}, 1e-11);
  auto const weights = clvsip::steering_vectors(positions, angles);
  check_each(values_of(clvsip::beamform(weights, frame)),
             tabulate(450, [&](std::size_t i) { return i / 150 == 1 ? 8. * wave[i % 150] : 0; }),
             2e-5);
  check_each(values_of(clvsip::beamform(weights, frame(whole_domain, 0, whole_domain)).row(1)),
             tabulate(50, [&](std::size_t i) { return 8. * wave[i]; }), 2e-5);
}

TEST_CASE("sizes that cannot work are named")
{
  CHECK_THROWS_WITH(Range_doppler(Domain<3>(1, 0, 8)), has_text("1 x 0 x 8 is empty"));
  CHECK_THROWS_WITH(Range_doppler(Domain<3>(1, 4, 8), Vector<Cfloat>(0)),
                    has_text("replica is empty"));
  Matrix<Cfloat> const pulses(4, 8);
  CHECK_THROWS_WITH(clvsip::Pulse_compression<>(Domain<1>(8), Vector<Cfloat>(9),
                                                clvsip::Correlation_ends::circular),
                    has_text("replica has 9"));
  CHECK_THROWS_WITH(clvsip::Pulse_compression<>(Domain<1>(8), Vector<Cfloat>(3))(pulses),
                    has_text("frame is 4 x 8"));
  CHECK_THROWS_WITH(clvsip::Doppler_filter<>(Domain<2>(4, 8), Vector<float>(8)),
                    has_text("window 8"));
  CHECK_THROWS_WITH(clvsip::mti<5>(pulses), has_text("has 4 pulses"));
  CHECK_THROWS_WITH(clvsip::beamform(pulses, pulses), has_text("has 4 channels"));
  CHECK_THROWS_WITH(clvsip::chirp(4, 0, 0, 0), has_text("sample rate is 0"));

  Range_doppler process(Domain<3>(1, 4, 8));
  Matrix<float> map(4, 8);
  Matrix<float> transposed(8, 4);
  CHECK_THROWS_WITH(process(Tensor<Cfloat>(2, 4, 8), map), has_text("frame is 2 x 4 x 8"));
  CHECK_THROWS_WITH(process(Tensor<Cfloat>(1, 4, 8), transposed), has_text("map is 8 x 4"));
}
