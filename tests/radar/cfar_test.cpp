#include "support/test.hpp"

#include <clvsip/cfar.hpp>
#include <vsip/math.hpp>

#include <algorithm>
#include <numeric>
#include <random>

using namespace vsip;
using namespace test;
using clvsip::Cfar_detector;
using clvsip::Cfar_rule;
using clvsip::Detection;

namespace
{

/// Cells on each side, as the detector should settle them for one axis.
struct Span
{
  int guard;
  int reach;
};

/// `cells` are in column-major order.
double plain_noise(std::vector<double> cells, clvsip::Cfar_options const& options)
{
  auto const half = std::ssize(cells) / 2;
  auto const nearer = std::accumulate(cells.begin(), cells.begin() + half, 0.0) / half;
  auto const farther = std::accumulate(cells.begin() + half, cells.end(), 0.0) / half;
  if (options.rule == Cfar_rule::cell_averaging)
    return (nearer + farther) / 2;
  if (options.rule == Cfar_rule::greatest_of)
    return std::max(nearer, farther);
  std::ranges::sort(cells);
  return cells[static_cast<std::size_t>(std::ceil(options.quantile * 2 * half)) - 1];
}

std::vector<Detection> plain_cfar(const_Matrix<float> map, Span doppler, Span range,
                                  clvsip::Cfar_options const& options)
{
  int const rows = static_cast<int>(map.size(0));
  int const columns = static_cast<int>(map.size(1));
  std::vector<Detection> found;
  for_each_index(map, [&](index_type r, index_type c) {
    auto const at = [&](int i, int j) -> double {
      return map.get((r + rows + i) % rows, (c + columns + j) % columns);
    };
    std::vector<double> cells;
    for (int j = -range.reach; j <= range.reach; ++j)
      for (int i = -doppler.reach; i <= doppler.reach; ++i)
        if (std::abs(i) > doppler.guard || std::abs(j) > range.guard)
          cells.push_back(at(i, j));
    bool counts = options.range_wraps ||
                  (std::cmp_greater_equal(c, range.reach) && c + range.reach < map.size(1));
    for (int i = 0; i != 9 && options.peaks_only; ++i)
      counts &= at(0, 0) >= at(i / 3 - 1, i % 3 - 1);
    if (auto const snr = 10 * std::log10(at(0, 0) / plain_noise(cells, options));
        counts && snr > options.threshold_db)
      found.push_back({c, static_cast<int>(r) - rows / 2, 10 * std::log10(at(0, 0)), snr});
  });
  std::ranges::stable_sort(found, std::greater(), &Detection::power_db);
  return found;
}

Matrix<float> noise(length_type rows, length_type columns)
{
  Matrix<float> map(rows, columns);
  randomise(map, 0, 1);
  return map;
}

void check(const_Matrix<float> map, clvsip::Cfar_options const& options, Span doppler, Span range)
{
  CAPTURE(map.size(0), map.size(1), options.guard, options.train);
  auto const expected = plain_cfar(map, doppler, range, options);
  auto const actual = Cfar_detector(Domain<2>(map.size(0), map.size(1)), options)(map);
  REQUIRE(!expected.empty());
  REQUIRE(actual.size() == expected.size());
  for (std::size_t i = 0; i != actual.size(); ++i)
  {
    REQUIRE(actual[i].range_bin == expected[i].range_bin);
    REQUIRE(actual[i].doppler_bin == expected[i].doppler_bin);
    REQUIRE(std::abs(actual[i].power_db - expected[i].power_db) < 1e-4);
    REQUIRE(std::abs(actual[i].snr_db - expected[i].snr_db) < 1e-4);
  }
}

} // namespace

TEST_CASE("detections are those of the definition, strongest first")
{
  ON_EACH_BACKEND;
  check(noise(31, 53), {4, 4, 2.5}, {4, 8}, {4, 8});
  check(noise(20, 17), {0, 1, 2.5}, {0, 1}, {0, 1});
  check(noise(64, 64), {1, 30, 2.5}, {1, 31}, {1, 31});
}

TEST_CASE("each rule follows its definition, with windows of any shape")
{
  ON_EACH_BACKEND;
  auto const rule =
      GENERATE(Cfar_rule::cell_averaging, Cfar_rule::greatest_of, Cfar_rule::ordered_statistic);
  CAPTURE(rule);
  // The lower threshold lists every cell, which is more than a list has room for at first.
  double const threshold_db = GENERATE(1, -200);
  clvsip::Cfar_options options{.guard = 2,
                               .train = 4,
                               .threshold_db = threshold_db,
                               .rule = rule,
                               .doppler_guard = 1,
                               .doppler_train = 1,
                               .peaks_only = false};
  check(noise(70, 530), options, {1, 2}, {2, 6});
  options.doppler_guard = options.doppler_train = 0;
  options.range_wraps = false;
  options.quantile = 0.5;
  check(noise(3, 200), options, {0, 0}, {2, 6});
}

TEST_CASE("rows that are searched on their own do not hide one another's peaks")
{
  ON_EACH_BACKEND;
  Matrix<float> const map(2, 40, 1.F);
  map.put(0, 20, 1000);
  map.put(1, 21, 500);
  map.put(1, 22, 400);
  CHECK(Cfar_detector(Domain<2>(2, 40))(map).size() == 1);
  CHECK(Cfar_detector(Domain<2>(2, 40), {.doppler_guard = 0, .doppler_train = 0})(map).size() == 2);
}

TEST_CASE("a Tensor has a map for each channel, and a Vector is one row")
{
  ON_EACH_BACKEND;
  Tensor<double> const power(3, 20, 40, 2.0);
  power.put(2, 19, 7, 2e4);
  power.put(1, 0, 30, 2e3);
  Cfar_detector detect(Domain<3>(3, 20, 40), {.range_wraps = false});
  auto const found = detect(power);
  REQUIRE(found.size() == 1);
  CHECK(std::tuple(found[0].channel, found[0].doppler_bin, found[0].range_bin) ==
        std::tuple(1U, -10, 30U));

  Tensor<bool> const hits(3, 20, 40);
  detect(power, hits);
  CHECK(sumval(hits) == 1);
  CHECK(hits.get(1, 0, 30));
  auto const levels = detect.noise(power);
  CHECK(std::abs(levels.get(0, 0, 8) - 2) < 1e-14);
  CHECK(std::abs(levels.get(2, 0, 15) - (207 * 2 + 2e4) / 208) < 1e-12);
  CHECK(std::isinf(levels.get(0, 0, 32)));

  auto const ranked =
      Cfar_detector(Domain<1>(40), {.rule = Cfar_rule::ordered_statistic, .quantile = 1})
          .noise(power(2, 19, whole_domain));
  check_each(values_of(ranked), tabulate(40, [](std::size_t c) {
               return c <= 2 || c == 39 || (c >= 12 && c <= 15) ? 2e4 : 2;
             }));
}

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
  for (auto const rule :
       {Cfar_rule::cell_averaging, Cfar_rule::greatest_of, Cfar_rule::ordered_statistic})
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

TEST_CASE("the window shrinks to a short axis, and gives up training cells first")
{
  ON_EACH_BACKEND;
  check(noise(1, 101), {4, 4, 1}, {0, 0}, {4, 8});
  check(noise(2, 101), {4, 4, 1}, {0, 0}, {4, 8});
  check(noise(8, 40), {4, 4, 1}, {3, 3}, {4, 8});
  check(noise(40, 1), {4, 4, 1}, {4, 8}, {0, 0});
  check(noise(12, 13), {4, std::numeric_limits<length_type>::max(), 1}, {4, 5}, {4, 6});
}

TEST_CASE("a target 120 dB over the noise does not spoil its own estimate")
{
  ON_EACH_BACKEND;
  auto const map = noise(31, 53);
  map.put(0, 0, 1e12F);
  // Neighbours across the corner: only the larger is a peak.
  map.put(30, 52, 1e11F);
  map.put(15, 30, 1e3F);
  check(map, {}, {4, 8}, {4, 8});
  CHECK(Cfar_detector(Domain<2>(31, 53))(map).size() == 2);
}

TEST_CASE("silence has no detections, and a cell that is no power is an error")
{
  ON_EACH_BACKEND;
  Cfar_detector detect(Domain<2>(31, 53));
  Matrix<float> const map(31, 53, 0.F);
  CHECK(detect(map).empty());

  map.put(3, 4, 1);
  auto const alone = detect(map);
  REQUIRE(alone.size() == 1);
  CHECK(alone[0].snr_db == std::numeric_limits<double>::infinity());

  for (float const bad : {poison<float>(), std::numeric_limits<float>::infinity(), -10.F, 2e36F})
  {
    map.put(3, 4, bad);
    CHECK_THROWS_AS(detect(map), computation_error);
  }
}

TEST_CASE("a detector that cannot work is refused")
{
  CHECK_THROWS_WITH(Cfar_detector(Domain<2>(10, 10)), has_text("no training cells"));
  CHECK_THROWS_WITH(Cfar_detector(Domain<2>(0, 64)), has_text("no training cells"));
  CHECK_THROWS_WITH(Cfar_detector(Domain<2>(64, 64), {.train = 0}), has_text("no training cells"));
  CHECK_THROWS_WITH(Cfar_detector(Domain<2>(64, 64), {.threshold_db = 1e3}), has_text("1000"));
  CHECK_THROWS_WITH(Cfar_detector(Domain<1>(64), {.false_alarm_rate = 0}), has_text("rate is 0"));
  CHECK_THROWS_WITH(Cfar_detector(Domain<1>(64), {.quantile = 75}), has_text("quantile is 75"));
  CHECK_THROWS_WITH(Cfar_detector(Domain<2>(64, 64))(noise(64, 32)), has_text("64 x 32"));
  CHECK_THROWS_WITH(Cfar_detector(Domain<2>(64, 64))(noise(64, 64), Matrix<bool>(64, 3)),
                    has_text("Cfar_detector: the sizes 64 x 64 and 64 x 3"));
}
