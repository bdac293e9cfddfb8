#include "support/test.hpp"

#include <clvsip/radar.hpp>

#include <algorithm>

using namespace vsip;
using namespace test;
using clvsip::Cfar_detector;
using clvsip::Detection;

namespace
{

/// Cells on each side, as the detector should settle them for one axis.
struct Span
{
  int guard;
  int reach;
};

std::vector<Detection> plain_cfar(const_Matrix<float> map, Span doppler, Span range,
                                  double least_db)
{
  int const rows = static_cast<int>(map.size(0));
  int const columns = static_cast<int>(map.size(1));
  std::vector<Detection> found;
  for_each_index(map, [&](index_type r, index_type c) {
    auto const at = [&](int i, int j) -> double {
      return map.get((r + rows + i) % rows, (c + columns + j) % columns);
    };
    double sum = 0;
    int count = 0;
    for (int i = -doppler.reach; i <= doppler.reach; ++i)
      for (int j = -range.reach; j <= range.reach; ++j)
        if (std::abs(i) > doppler.guard || std::abs(j) > range.guard)
        {
          sum += at(i, j);
          ++count;
        }
    bool is_peak = true;
    for (int i = 0; i != 9; ++i)
      is_peak &= at(0, 0) >= at(i / 3 - 1, i % 3 - 1);
    if (auto const snr = 10 * std::log10(at(0, 0) * count / sum); is_peak && snr > least_db)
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
  auto const expected = plain_cfar(map, doppler, range, options.threshold_db);
  auto const actual = Cfar_detector(Domain<2>(map.size(0), map.size(1)), options)(map);
  REQUIRE(!expected.empty());
  REQUIRE(actual.size() == expected.size());
  for (std::size_t i = 0; i != actual.size(); ++i)
  {
    CHECK(actual[i].range_bin == expected[i].range_bin);
    CHECK(actual[i].doppler_bin == expected[i].doppler_bin);
    CHECK(std::abs(actual[i].power_db - expected[i].power_db) < 1e-4);
    CHECK(std::abs(actual[i].snr_db - expected[i].snr_db) < 1e-4);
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

TEST_CASE("silence has no detections, and a map that is not finite is an error")
{
  ON_EACH_BACKEND;
  Cfar_detector detect(Domain<2>(31, 53));
  Matrix<float> const map(31, 53, 0.F);
  CHECK(detect(map).empty());

  map.put(3, 4, 1);
  auto const alone = detect(map);
  REQUIRE(alone.size() == 1);
  CHECK(alone[0].snr_db == std::numeric_limits<double>::infinity());

  for (float const bad : {poison<float>(), std::numeric_limits<float>::infinity()})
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
  CHECK_THROWS_WITH(Cfar_detector(Domain<2>(64, 64))(noise(64, 32)), has_text("64 x 32"));
}
