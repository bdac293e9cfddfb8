// Detections as views, and their clusters.

#include "support/test.hpp"

#include <clvsip/cfar.hpp>
#include <vsip/math.hpp>
#include <vsip/selgen.hpp>

using namespace vsip;
using namespace test;
using clvsip::Cfar_detector;

namespace
{

/// As Ester, Kriegel, Sander and Xu give it, with each point's neighbours by brute force.
Values plain_dbscan(const_Matrix<double> points, double radius, std::size_t least)
{
  auto const count = points.size(0);
  auto const values = values_of(points);
  std::vector<std::vector<std::size_t>> near(count);
  for (std::size_t pair = 0, width = points.size(1); pair != count * count; ++pair)
  {
    double square = 0;
    for (std::size_t d = 0; d != width; ++d)
      square += norm(values[pair / count * width + d] - values[pair % count * width + d]);
    if (square <= radius * radius)
      near[pair / count].push_back(pair % count);
  }
  Values labels(count, -1);
  double label = 0;
  for (std::size_t first = 0; first != count; ++first)
  {
    if (labels[first] != -1.0 || near[first].size() < least)
      continue;
    std::vector<std::size_t> seeds{first};
    for (std::size_t n = 0; n != seeds.size(); ++n)
      if (auto const point = seeds[n]; labels[point] == -1.0)
      {
        labels[point] = label;
        if (near[point].size() >= least)
          seeds.insert(seeds.end(), near[point].begin(), near[point].end());
      }
    ++label;
  }
  return labels;
}

} // namespace

TEMPLATE_TEST_CASE("the strongest detections are the start of the list, and nothing waits for them",
                   "", float, double)
{
  ON_EACH_BACKEND;
  Tensor<TestType> const maps(2, 21, 70);
  // Few levels, so that many tie.
  set_values(maps, tabulate(maps.size(), [](std::size_t i) { return 1.0 + i * i % 23; }));
  Cfar_detector detect(Domain<3>(2, 21, 70), {.guard = 1, .train = 2, .threshold_db = 1});
  auto const all = detect(maps);
  REQUIRE(all.size() > 100);

  for (length_type const capacity : {1, 100, 5000})
  {
    Meter const meter;
    auto const found = detect.strongest(maps, capacity);
    CHECK(meter.read().bytes_to_host == 0);
    CHECK(found.found.get(0) == all.size());
    auto const list = found.list();
    REQUIRE(list.size() == std::min(capacity, all.size()));
    CHECK(std::equal(list.begin(), list.end(), all.begin(), [](auto const& a, auto const& b) {
      return a.range_bin == b.range_bin && a.doppler_bin == b.doppler_bin &&
             a.channel == b.channel &&
             std::abs(a.power_db - b.power_db) + std::abs(a.snr_db - b.snr_db) < 1e-4;
    }));
    if (auto const last = capacity - 1; last >= all.size())
      check_each({1.0 * found.range_bin.get(last), 1.0 * found.doppler_bin.get(last),
                  found.power_db.get(last), found.snr_db.get(last)},
                 {0, 0, -HUGE_VAL, -HUGE_VAL});
  }
}

TEST_CASE("detections can be kept from frame to frame")
{
  auto const at = [](index_type bin, std::size_t count) {
    return Detections::from_list(std::vector<Detection>(count, {.range_bin = bin}),
                                 Domain<2>(4, 8));
  };
  auto current = at(3, 1);
  auto const previous = current;
  current = at(5, 2);
  check_each(values_of(current.range_bin), {5, 5});
  check_each(values_of(previous.range_bin), {3});
}

TEST_CASE("a faulty map, or a flood of hits, shows in the views and in their list")
{
  ON_EACH_BACKEND;
  Matrix<float> const map(300, 300, 1.F);
  Cfar_detector const flooded(Domain<2>(300, 300), {.threshold_db = -3});
  CHECK(std::isnan(flooded.strongest(map, 4).power_db.get(0)));
  CHECK_THROWS_WITH(flooded.strongest(map, 4).list(), has_text("90000 cells exceed the threshold"));
  CHECK_THROWS_WITH(flooded.strongest(map, 0), has_text("the capacity is 0"));

  Cfar_detector const detect(Domain<2>(300, 300));
  CHECK(detect.strongest(map, 4).list().empty());
  map.put(9, 9, 1e6F);
  for (float const fault : {poison<float>(), -1.F, 3e38F})
  {
    map.put(200, 100, fault);
    CHECK_THROWS_AS(detect.strongest(map, 1).list(), computation_error);
  }
}

TEST_CASE("clusters are those of DBSCAN")
{
  ON_EACH_BACKEND;
  auto const least = GENERATE(as<length_type>(), 1, 3, 5, 1000);
  auto const coordinates = GENERATE(as<length_type>(), 1, 3);
  CAPTURE(least, coordinates);
  // On whole numbers, many distances are just the radius.
  auto const points = make_matrix<int>(700, coordinates, Striding::transposed);
  randomise(points, 0, coordinates == 1 ? 1200 : 20);
  Matrix<double> const wide = points;
  check_each(values_of(clvsip::cluster(points, 2, least)), plain_dbscan(wide, 2, least));
  wide.put(5, 0, poison<double>());
  wide.put(6, 0, HUGE_VAL);
  check_each(values_of(clvsip::cluster(wide, 2.5, least)), plain_dbscan(wide, 2.5, least));
}

TEST_CASE("a long chain in any order is one cluster")
{
  ON_EACH_BACKEND;
  Matrix<float> const points(3001, 1);
  set_values(points, tabulate(3001, [](std::size_t i) { return 1.0 * (i * 1234 % 3001); }));
  check_each(values_of(clvsip::cluster(points, 1)), Values(3001));
  CHECK(clvsip::cluster(Matrix<float>(0, 2), 1).size() == 0);
  CHECK_THROWS_WITH(clvsip::cluster(points, -1), has_text("the radius is -1"));
  CHECK_THROWS_WITH(clvsip::cluster(points, 1, 0), has_text("least_points is 0"));
}

TEST_CASE("detections cluster by their bins, in each channel apart")
{
  ON_EACH_BACKEND;
  Tensor<float> const maps(2, 32, 32, 1.F);
  for (float level = 9e4; auto const [channel, row, column] :
                          {std::array{0, 16, 0}, {0, 5, 20}, {1, 5, 20}, {0, 7, 22}, {0, 16, 2}})
    maps.put(channel, row, column, level -= 1e4F);
  auto const found = Cfar_detector(Domain<3>(2, 32, 32)).strongest(maps, 7);
  check_each(values_of(clvsip::cluster(found, 3)), {0, 1, 2, 1, 0, -1, -1});
  check_each(values_of(clvsip::cluster(found, 2, 2)), {0, -1, -1, -1, 0, -1, -1});
}
