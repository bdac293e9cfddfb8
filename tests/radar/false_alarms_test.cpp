// The false-alarm rate, against closed forms and on seeded noise.

#include "support/test.hpp"

#include <clvsip/radar.hpp>
#include <clvsip/spectra.hpp>
#include <vsip/math.hpp>
#include <vsip/random.hpp>

#include <random>

using namespace vsip;
using namespace test;
using clvsip::Cfar_detector;
using clvsip::Cfar_options;
using clvsip::Cfar_rule;

namespace
{

constexpr std::array every_rule{Cfar_rule::cell_averaging, Cfar_rule::greatest_of,
                                Cfar_rule::smallest_of, Cfar_rule::ordered_statistic};

/// The same on each backend.
Tensor<Cfloat> white_noise(length_type planes, length_type rows, length_type columns)
{
  clvsip::Scoped_backend const host(Backend::cpu);
  Rand<float> random(7, false);
  Tensor<Cfloat> samples(planes, rows, columns);
  for (index_type plane = 0; plane != planes; ++plane)
  {
    Matrix<float> const amplitude = sqrt(-log(1.F - random.randu(rows, columns)));
    samples(plane, whole_domain, whole_domain) =
        amplitude * euler(2 * std::numbers::pi_v<float> * random.randu(rows, columns));
  }
  return samples;
}

/// Correlated cells raise their alarms together, which widens the spread of a count.
void check_rate(double alarms, double cells, double rate, double tolerance)
{
  auto const expected = rate * cells;
  CHECK(std::abs(alarms - expected) < tolerance * expected + 4 * std::sqrt(expected));
}

/// Over the whole map, and where thresholds differ: at the ends of the range and at zero Doppler.
void check_rate_behind(clvsip::Range_doppler process, Domain<3> const& frame, Cfar_options options)
{
  constexpr double rate = 2e-3;
  auto const channels = frame[0].length();
  auto const rows = process.map_size()[0].length();
  auto const columns = process.map_size()[1].length();
  auto const frames = 600'000 / (rows * columns);
  CAPTURE(channels, rows, columns, options.guard, options.train);
  auto const samples = white_noise(frames * channels, rows, frame[2].length());
  Tensor<float> maps(frames, rows, columns);
  Matrix<float> map(rows, columns);
  for (index_type n = 0; n != frames; ++n)
  {
    process(samples(Domain<3>(Domain<1>(n * channels, 1, channels), frame[1], frame[2])), map);
    maps(n, whole_domain, whole_domain) = map;
  }

  options.false_alarm_rate = rate;
  for (auto const rule : every_rule)
  {
    CAPTURE(rule);
    options.rule = rule;
    auto const detect = process.detector(options);
    Tensor<bool> hits(frames, rows, columns);
    for (index_type n = 0; n != frames; ++n)
      detect(maps(n, whole_domain, whole_domain), hits(n, whole_domain, whole_domain));
    auto const check_part = [&](Domain<1> const& down, Domain<1> const& across, double tolerance) {
      auto const part = hits(Domain<3>(frames, down, across));
      check_rate(sumval(part), part.size(), rate, tolerance);
    };
    check_part(rows, columns, 0.08);
    check_part(rows, 3, 0.2);
    check_part(rows, Domain<1>(columns - 6, 1, 6), 0.2);
    check_part(Domain<1>(rows / 2, 1, 1), columns, 0.2);
  }
}

} // namespace

TEST_CASE("on noise, the measured false-alarm rate is the requested one")
{
  ON_EACH_BACKEND;
  constexpr length_type side = 1024;
  auto const looks = GENERATE(as<length_type>(), 1, 4);
  std::mt19937 engine(looks);
  std::gamma_distribution<float> power_of_noise(static_cast<float>(looks), 7);
  Matrix<float> const map(side, side);
  for_each_index(map, [&](index_type r, index_type c) { map.put(r, c, power_of_noise(engine)); });

  Matrix<bool> const hits(side, side);
  for (auto const rule : every_rule)
    for (length_type const doppler_train : {0, 1})
      for (double const rate : {1e-2, 1e-4})
      {
        CAPTURE(looks, rule, doppler_train, rate);
        Cfar_detector(Domain<2>(side, side), {.guard = 1,
                                              .train = 4,
                                              .false_alarm_rate = rate,
                                              .looks = looks,
                                              .rule = rule,
                                              .doppler_guard = 0,
                                              .doppler_train = doppler_train})(map, hits);
        auto const expected = rate * side * side;
        CHECK(std::abs(sumval(hits) - expected) < 4 * std::sqrt(expected));
      }
}

TEST_CASE("thresholds agree with the closed forms for one look")
{
  auto const rate = GENERATE(0.9, 1e-3, 1e-12);
  auto const train = GENERATE(as<length_type>(), 1, 8, 2000);
  CAPTURE(rate, train);
  double const cells = 2.0 * train;
  auto const factor = [&](Cfar_rule rule) {
    Cfar_detector const detector(
        Domain<1>(5000), {.train = train, .false_alarm_rate = rate, .rule = rule, .quantile = 0.5});
    return std::pow(10, detector.threshold_db() / 10);
  };
  CHECK(std::abs(std::pow(1 + factor(Cfar_rule::cell_averaging) / cells, -cells) / rate - 1) <
        1e-4);

  auto const ranked = factor(Cfar_rule::ordered_statistic);
  double product = 1;
  for (index_type i = 0; i != train; ++i)
    product *= (cells - i) / (cells - i + ranked);
  CHECK(std::abs(product / rate - 1) < 1e-4);
}

TEST_CASE("at the ends and beside gaps, the threshold is that for the cells that remain")
{
  ON_EACH_BACKEND;
  auto const rule = GENERATE(from_range(every_rule));
  constexpr double rate = 1e-6;
  constexpr length_type train = 20;
  // All its training cells are 1, so that its power is the factor.
  auto const is_hit = [&](index_type cell, Domain<1> const& gap, double power) {
    Vector<float> map(200, 1.F);
    map(gap) = poison<float>();
    map.put(cell, static_cast<float>(power));
    Vector<bool> const hits(200);
    Cfar_detector(
        Domain<1>(200),
        {.guard = 0, .train = train, .false_alarm_rate = rate, .rule = rule, .range_wraps = false})(
        map, hits);
    return hits.get(cell);
  };
  auto const check_factor = [&](index_type cell, Domain<1> const& gap, length_type each_side,
                                Cfar_rule as) {
    CAPTURE(rule, cell, each_side);
    Cfar_detector const whole(Domain<1>(200),
                              {.train = each_side, .false_alarm_rate = rate, .rule = as});
    auto const factor = std::pow(10, whole.threshold_db() / 10);
    CHECK(is_hit(cell, gap, 1.005 * factor));
    CHECK(!is_hit(cell, gap, 0.995 * factor));
  };

  // With one half, there is only its mean.
  auto const one_sided = rule == Cfar_rule::ordered_statistic ? rule : Cfar_rule::cell_averaging;
  Domain<1> const far_away(100, 1, 1);
  check_factor(0, far_away, train / 2, one_sided);
  check_factor(199, far_away, train / 2, one_sided);
  check_factor(50, Domain<1>(51, 1, train), train / 2, one_sided);
  check_factor(0, Domain<1>(3, 1, 14), 3, one_sided);
  check_factor(50, Domain<1>(45, 1, 11), train - 5, rule);
}

TEST_CASE("behind its windows, a Range_doppler's detector has the requested rate")
{
  ON_EACH_BACKEND;
  Domain<3> const sweeps(1, 32, 256);
  check_rate_behind(clvsip::Range_doppler(sweeps), sweeps, {.guard = 2, .train = 2});
  Domain<3> const pulses(2, 16, 256);
  check_rate_behind(clvsip::Range_doppler(pulses, clvsip::chirp(64, 1, -0.125, 0.25 / 64)), pulses,
                    {.guard = 2, .train = 2});
}

TEST_CASE("so it has with no guard cells, with one pulse, and with a large window")
{
  // The thresholds are designed on the host.
  Forced_backend const forced(Backend::cpu);
  Domain<3> const frame(1, 32, 256);
  check_rate_behind(clvsip::Range_doppler(frame), frame, {.guard = 0, .train = 3});
  check_rate_behind(clvsip::Range_doppler(frame), frame, {.guard = 1, .train = 9});
  Domain<3> const sweep(3, 1, 4096);
  check_rate_behind(clvsip::Range_doppler(sweep), sweep, {});
}

TEST_CASE("the single steps give their axes, with the user's window and padding")
{
  Forced_backend const forced(Backend::cpu);
  constexpr double rate = 1e-3;
  Domain<3> const frames(64, 16, 256);
  clvsip::Pulse_compression<> const compress(frames, clvsip::chirp(32, 1, 0.1, 0.3 / 32),
                                             clvsip::Correlation_ends::circular);
  clvsip::Doppler_filter<> const doppler(frames, clvsip::taylor(16, 4, 35), 64);
  Tensor<float> power(64, 64, 256);
  power = magsq(doppler(compress(white_noise(64, 16, 256))));
  Tensor<bool> const hits(64, 64, 256);
  for (auto const rule : every_rule)
  {
    CAPTURE(rule);
    Cfar_detector(Domain<3>(64, 64, 256), {.false_alarm_rate = rate,
                                           .rule = rule,
                                           .range_axis = compress.axis(),
                                           .doppler_axis = doppler.axis()})(power, hits);
    check_rate(sumval(hits), hits.size(), rate, 0.15);
  }
}

TEST_CASE("far out in the tail, the threshold behind a window agrees with the closed form")
{
  // The two training cells are neighbours of the cell under test, and of one another.
  constexpr length_type length = 3;
  Vector<double> const window(length, 1.0);
  window.put(0, 2);
  auto const rate = GENERATE(1e-3, 1e-9, 1e-30);
  CAPTURE(rate);
  Cfar_detector const detector(
      Domain<1>(length),
      {.guard = 0, .train = 1, .false_alarm_rate = rate, .range_axis = clvsip::fft_axis(window)});

  // Each two cells have the covariance 1/2. The test's quadratic form has the eigenvalue -a / 2 for
  // the training cells' difference, and two more for their sum and the cell under test.
  auto const a = std::pow(10, detector.threshold_db() / 10) / 2;
  auto const half_trace = (1 - 1.5 * a) / 2;
  auto const negative = half_trace - std::sqrt(half_trace * half_trace + a);
  auto const positive = -a / negative;
  CHECK(std::abs(1 / ((1 + a / 2 / positive) * (1 - negative / positive)) / rate - 1) < 0.03);
}

TEST_CASE("cells that are almost the same still have a threshold")
{
  auto const rule = GENERATE(from_range(every_rule));
  clvsip::Range_doppler const process(Domain<3>(1, 1, 500), Vector<Cfloat>(900, Cfloat(1)));
  auto const at = [&](double rate, length_type looks) {
    return process
        .detector({.guard = 0, .train = 1, .false_alarm_rate = rate, .looks = looks, .rule = rule})
        .threshold_db();
  };
  CHECK(at(1e-2, 1) < at(1e-12, 1));
  CHECK(std::abs(at(1e-12, 1'000'000)) < 0.05);
}

TEST_CASE("an axis that is not the map's is refused")
{
  auto const axis = clvsip::fft_axis(clvsip::hann(16), 32);
  CHECK_THROWS_WITH(Cfar_detector(Domain<2>(16, 64), {.doppler_axis = axis}),
                    has_text("Doppler axis has 32 bins"));
  CHECK_THROWS_WITH(Cfar_detector(Domain<2>(32, 64), {.range_axis = axis}),
                    has_text("range axis has 32 bins"));
  CHECK_THROWS_WITH(
      Cfar_detector(Domain<1>(12), {.range_axis = clvsip::fft_axis(clvsip::hann(16), 12)}),
      has_text("16 weights"));
  clvsip::Pulse_compression<> const compress(Domain<1>(32), Vector<Cfloat>(3, 1.F));
  CHECK_THROWS_WITH(Cfar_detector(Domain<2>(32, 32), {.doppler_axis = compress.axis()}),
                    has_text("swapped"));
}
