#include "support/test.hpp"

#include <clvsip/cfar.hpp>
#include <vsip/math.hpp>

#include <algorithm>
#include <numeric>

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

constexpr auto infinity = std::numeric_limits<float>::infinity();

/// NaN beyond an end that does not wrap.
double cell_at(const_Matrix<float> map, int row, int column, bool range_wraps)
{
  int const rows = static_cast<int>(map.size(0));
  int const columns = static_cast<int>(map.size(1));
  return range_wraps || (column >= 0 && column < columns)
             ? map.get((row + rows) % rows, (column + columns) % columns)
             : poison<double>();
}

double plain_noise(const_Matrix<float> map, int row, int column, Span doppler, Span range,
                   clvsip::Cfar_options const& options)
{
  std::vector<double> cells;
  std::ptrdiff_t nearer = 0;
  for (int j = -range.reach; j <= range.reach; ++j)
    for (int i = -doppler.reach; i <= doppler.reach; ++i)
      if (auto const cell = cell_at(map, row + i, column + j, options.range_wraps);
          std::isfinite(cell) && (std::abs(i) > doppler.guard || std::abs(j) > range.guard))
      {
        cells.push_back(cell);
        nearer += std::pair(j, i) < std::pair(0, 0);
      }
  auto const mean = [&](std::ptrdiff_t first, std::ptrdiff_t end) {
    return std::accumulate(cells.begin() + first, cells.begin() + end, 0.0) / (end - first);
  };
  if (cells.empty())
    return infinity;
  if (options.rule == Cfar_rule::cell_averaging)
    return mean(0, std::ssize(cells));
  if (options.rule == Cfar_rule::greatest_of)
    return std::fmax(mean(0, nearer), mean(nearer, std::ssize(cells)));
  if (options.rule == Cfar_rule::smallest_of)
    return std::fmin(mean(0, nearer), mean(nearer, std::ssize(cells)));
  std::ranges::sort(cells);
  return cells[static_cast<std::size_t>(std::ceil(options.quantile * cells.size())) - 1];
}

std::vector<Detection> plain_cfar(const_Matrix<float> map, Span doppler, Span range,
                                  clvsip::Cfar_options const& options)
{
  int const rows = static_cast<int>(map.size(0));
  std::vector<Detection> found;
  for_each_index(map, [&](index_type r, index_type c) {
    double const power = map.get(r, c);
    bool counts = true;
    for (int i = 0; i != 9 && options.peaks_only; ++i)
      counts &= !(cell_at(map, r + i / 3 - 1, c + i % 3 - 1, options.range_wraps) > power);
    if (auto const snr = 10 * std::log10(power / plain_noise(map, r, c, doppler, range, options));
        counts && snr > options.threshold_db)
      found.push_back({c, static_cast<int>(r) - rows / 2, 10 * std::log10(power), snr});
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
  auto const rule = GENERATE(Cfar_rule::cell_averaging, Cfar_rule::greatest_of,
                             Cfar_rule::smallest_of, Cfar_rule::ordered_statistic);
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

TEST_CASE("where range does not wrap, cells at its ends train on those that exist")
{
  ON_EACH_BACKEND;
  auto const rule = GENERATE(Cfar_rule::cell_averaging, Cfar_rule::greatest_of,
                             Cfar_rule::smallest_of, Cfar_rule::ordered_statistic);
  CAPTURE(rule);
  clvsip::Cfar_options const options{
      .guard = 1, .train = 2, .threshold_db = 0.5, .rule = rule, .range_wraps = false};
  // The CPU backend's last patch has two columns, and the one before it reaches the end too.
  check(noise(7, 1538), options, {1, 3}, {1, 3});

  Matrix<float> const map(7, 40, 1.F);
  map.put(3, 0, 1e3F);
  map.put(3, 39, 1e6F);
  CHECK(Cfar_detector(Domain<2>(7, 40), options)(map).size() == 2);
}

TEST_CASE("cells that are not finite do not train, and hide nothing")
{
  ON_EACH_BACKEND;
  auto const rule = GENERATE(Cfar_rule::cell_averaging, Cfar_rule::greatest_of,
                             Cfar_rule::smallest_of, Cfar_rule::ordered_statistic);
  bool const range_wraps = GENERATE(true, false);
  CAPTURE(rule, range_wraps);
  clvsip::Cfar_options const options{
      .guard = 1, .train = 2, .threshold_db = 1, .rule = rule, .range_wraps = range_wraps};
  auto map = noise(9, 600);
  map.put(0, 0, poison<float>());
  map.put(8, 511, infinity);
  map.put(4, 130, -infinity);
  // Some of these have no training cell left, and some only a half.
  map(Domain<2>(9, Domain<1>(60, 1, 9))) = poison<float>();
  map.put(4, 64, 100);

  Cfar_detector const detect(Domain<2>(9, 600), options);
  Matrix<bool> const hits(9, 600);
  detect(map, hits);
  auto const levels = detect.noise(map);
  for_each_index(map, [&](index_type r, index_type c) {
    CAPTURE(r, c);
    auto const level = plain_noise(map, r, c, {1, 3}, {1, 3}, options);
    REQUIRE((levels.get(r, c) == level || std::abs(levels.get(r, c) / level - 1) < 1e-5));
    REQUIRE(hits.get(r, c) == (map.get(r, c) > std::pow(10, 0.1) * level));
  });
  CHECK(std::isinf(levels.get(4, 64)));
  CHECK(hits.get(8, 511));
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
  auto const place = [](Detection const& d) {
    return std::tuple(d.channel, d.doppler_bin, d.range_bin);
  };
  REQUIRE(found.size() == 2);
  CHECK(place(found[0]) == std::tuple(2U, 9, 7U));
  CHECK(place(found[1]) == std::tuple(1U, -10, 30U));

  Tensor<bool> const hits(3, 20, 40);
  detect(power, hits);
  CHECK(sumval(hits) == 2);
  CHECK(hits.get(1, 0, 30));
  auto const levels = detect.noise(power);
  CHECK(std::abs(levels.get(0, 0, 8) - 2) < 1e-14);
  CHECK(std::abs(levels.get(2, 0, 15) - (207 * 2 + 2e4) / 208) < 1e-12);
  CHECK(std::abs(levels.get(2, 0, 0) - (107 * 2 + 2e4) / 108) < 1e-12);

  auto const ranked =
      Cfar_detector(Domain<1>(40), {.rule = Cfar_rule::ordered_statistic, .quantile = 1})
          .noise(power(2, 19, whole_domain));
  check_each(values_of(ranked), tabulate(40, [](std::size_t c) {
               return c <= 2 || c == 39 || (c >= 12 && c <= 15) ? 2e4 : 2;
             }));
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

  for (float const bad : {poison<float>(), infinity, -10.F, 2e36F})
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
