// Each target is listed once: not its sidelobes, nor its mirror image.

#include "radar/scene.hpp"

#include <clvsip/radar.hpp>

using namespace vsip;
using namespace test;

namespace
{

/// Range bins and Doppler bins.
using Places = std::vector<std::pair<index_type, index_difference_type>>;

/// `echo` gives a sample from its pulse and position. Noise is added.
Places targets_in(clvsip::Range_doppler& process, length_type samples, auto const& echo,
                  clvsip::Cfar_options const& options, bool is_complex = true)
{
  auto const pulses = process.map_size()[0].length();
  auto values = random_values(pulses * samples, is_complex, -1, 1);
  for (std::size_t p = 0; p != pulses; ++p)
    for (std::size_t n = 0; n != samples; ++n)
      values[p * samples + n] += echo(p, n);
  Tensor<Cfloat> const frame(1, pulses, samples);
  set_values(frame, values);
  Matrix<float> map(pulses, process.map_size()[1].length());
  process(frame, map);
  Places places;
  for (auto const& found : process.detector(options)(map))
    places.emplace_back(found.range_bin, found.doppler_bin);
  return places;
}

/// It has 128 samples, and fills so large a share of the band around `centre`.
Value chirp_at(double n, double band, double centre = 0)
{
  return n >= 0 && n < 128 ? phasor((centre + band * (n / 128 - 1) / 2) * n) : 0;
}

Vector<Cfloat> replica_of(auto const& pulse)
{
  Vector<Cfloat> const replica(128);
  set_values(replica, tabulate(128, pulse));
  return replica;
}

} // namespace

TEST_CASE("an echo at either end is found, and its range sidelobes are not")
{
  ON_EACH_BACKEND;
  auto const rule = GENERATE(clvsip::Cfar_rule::cell_averaging, clvsip::Cfar_rule::greatest_of,
                             clvsip::Cfar_rule::ordered_statistic);
  auto const delay = GENERATE(0.0, 3.0, 40.3);
  CAPTURE(rule, delay);
  auto const pulse = [](double n) { return chirp_at(n, 0.8); };
  clvsip::Range_doppler process(Domain<3>(1, 16, 512), replica_of(pulse));
  // The second target lies among the first one's sidelobes.
  auto const echo = [&](double p, double n) {
    return (10. * pulse(n - delay) + 0.8 * pulse(n - 100)) * phasor(4 * p / 16) +
           0.3 * pulse(n - 300) * phasor(-3 * p / 16);
  };
  CHECK(targets_in(process, 512, echo, {.false_alarm_rate = 1e-7, .rule = rule}) ==
        Places{{std::lround(delay), 4}, {100, 4}, {300, -3}});

  auto const last = [](double p, double n) { return (n == 511 ? 30. : 0) * phasor(4 * p / 16); };
  clvsip::Range_doppler gates(Domain<3>(1, 16, 512), Vector<Cfloat>(1, Cfloat(1)));
  CHECK(targets_in(gates, 512, last, {.false_alarm_rate = 1e-7, .rule = rule}) == Places{{511, 4}});
}

TEST_CASE("a target in the middle of its cell has no sidelobes that could hide another")
{
  ON_EACH_BACKEND;
  using enum clvsip::Window;
  clvsip::Range_doppler process(Domain<3>(1, 32, 128), {false, none, none});
  auto const echo = [](double p, double n) {
    return (300. * phasor(20 * n / 128) + phasor(32 * n / 128)) * phasor(5 * p / 32);
  };
  CHECK(targets_in(process, 128, echo, {}) == Places{{20, 5}, {32, 5}});
}

TEST_CASE("the mean of a strong mover is not listed at zero Doppler")
{
  ON_EACH_BACKEND;
  clvsip::Range_doppler process(Domain<3>(1, 64, 128));
  auto const bin = GENERATE(20.05, 20.4);
  auto const echo = [&](double p, double n) { return 300. * phasor(20 * n / 128 + bin * p / 64); };
  CHECK(targets_in(process, 128, echo, {}) == Places{{20, 20}});
}

TEST_CASE("real sweeps keep the positive ranges, and list no mirror image at either end")
{
  ON_EACH_BACKEND;
  auto const samples = GENERATE(as<length_type>(), 128, 75);
  clvsip::Range_doppler process(Domain<3>(1, 32, samples), {.real_samples = true});
  REQUIRE(process.map_size()[1].length() == samples / 2 + 1);
  for (double const bin : {1.0, 2.3, 4.6, 20.0, samples / 2. - 3.3, samples / 2. - 1.3})
  {
    CAPTURE(samples, bin);
    auto const echo = [&](double p, double n) {
      return 300 * phasor(bin * n / samples - 7 * p / 32).real();
    };
    CHECK(targets_in(process, samples, echo, {}, false) == Places{{std::lround(bin), -7}});
  }
  auto const at_zero = [](double p, double) { return 300 * phasor(7 * p / 32).real(); };
  CHECK(targets_in(process, samples, at_zero, {}, false) == Places{{0, 7}});
}

TEST_CASE("a real echo of a real pulse is listed once")
{
  ON_EACH_BACKEND;
  // Only a carrier tells the sign of the Doppler.
  auto const [centre, doppler_bin] = GENERATE(std::pair(0.25, -7), std::pair(0.1, 7));
  CAPTURE(centre);
  auto const pulse = [centre = centre](double n) { return chirp_at(n, 0.2, centre); };
  clvsip::Range_doppler process(Domain<3>(1, 32, 256),
                                replica_of([&](double n) { return pulse(n).real(); }),
                                {.real_samples = true});
  auto const echo = [&, has_carrier = doppler_bin < 0](double p, double n) {
    auto const shift = phasor(-7 * p / 32);
    return has_carrier ? (pulse(n - 50) * shift).real() : pulse(n - 50).real() * shift.real();
  };
  CHECK(targets_in(process, 256, echo, {.threshold_db = 13}, false) == Places{{50, doppler_bin}});
}

TEST_CASE("three pulses still tell the Doppler")
{
  ON_EACH_BACKEND;
  clvsip::Range_doppler process(Domain<3>(1, 3, 128));
  auto const echo = [](double p, double n) { return 30. * phasor(20 * n / 128 + p / 3); };
  CHECK(targets_in(process, 128, echo, {}) == Places{{20, 1}});
}
