#include "support/test.hpp"

#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

namespace
{

Values counted(Values const& values, double low, double high, std::size_t bins)
{
  Values counts(bins);
  for (auto const value : values)
  {
    auto const x = value.real();
    counts[x < low     ? 0
           : x >= high ? bins - 1
                       : 1 + static_cast<std::size_t>(static_cast<double>(bins - 2) * (x - low) /
                                                      (high - low))] += 1;
  }
  return counts;
}

} // namespace

TEMPLATE_TEST_CASE("values fall in the standard's bins", "", float, double, int, std::uint8_t)
{
  using T = TestType;
  ON_EACH_BACKEND;
  auto const layout = is_single<T> ? GENERATE(from_range(layouts)) : Striding::dense;
  auto const n = GENERATE(as<length_type>(), 1, 15, 20'011);
  auto const m = make_matrix<T>(3, n, layout);
  // Eighths, so that some lie on the edges and rounding decides none.
  auto input = random_values(m.size(), false, 0, 120);
  for (auto& value : input)
    value = std::floor(8 * value.real()) / 8;
  set_values(m, input);
  check_each(values_of(Histogram<const_Matrix, T>(10, 110, 9)(m)),
             counted(values_of(m), 10, 110, 9));
  check_each(values_of(Histogram<const_Vector, T>(10, 110, 42)(m.row(1))),
             counted(values_of(m.row(1)), 10, 110, 42));
}

TEST_CASE("a work-group with many tiles runs the statement before on each, and counts it, once")
{
  ON_EACH_BACKEND;
  auto const rows = GENERATE(as<length_type>(), 1, 1201);
  CAPTURE(rows);
  // Padded, so that the rows stay apart.
  auto const columns = 5'000'003 / rows;
  auto m = Matrix<int>(rows, columns + 1)(Domain<2>(rows, columns));
  auto expected = randomise(m, 0, 90);
  for (auto& value : expected)
    value += 7;
  Histogram<const_Matrix, int> histogram(10, 90, 42);
  Meter const meter;
  m += 7;
  auto const counts = histogram(m);
  CHECK(meter.read().kernel_launches == (backend == Backend::opencl ? 2 : 0));
  check_each(values_of(counts), counted(expected, 10, 90, 42));
  check_each(values_of(m), expected);
}

TEST_CASE("counts accumulate only when asked, and NaN is not counted")
{
  ON_EACH_BACKEND;
  Vector<float> const v(100'003, 0.5F);
  v.put(0, poison<float>());
  v.put(1, std::numeric_limits<float>::infinity());
  v.put(2, std::nextafter(1.F, 0.F));
  Histogram<> histogram(-1, 1, 4);
  auto const once = histogram(v);
  auto const twice = histogram(v, true);
  check_each(values_of(histogram(v.get(Domain<1>(3)))), {0, 0, 1, 1});
  check_each(values_of(once), {0, 0, 100'001, 1});
  check_each(values_of(twice), {0, 0, 200'002, 2});
}

TEST_CASE("no values give no counts, or the earlier ones")
{
  ON_EACH_BACKEND;
  Histogram<> histogram(-1, 1, 4);
  histogram(Vector<float>(5, 0.5F));
  check_each(values_of(histogram(Vector<float>(0), true)), {0, 0, 5, 0});
  check_each(values_of(histogram(Vector<float>(0))), {0, 0, 0, 0});
}

TEST_CASE("counts stay on the device from one call to the next")
{
  ON_EACH_BACKEND;
  Vector<float> v(100'003);
  v = 0.5F;
  Histogram<> histogram(-1, 1, 4);
  Meter const meter;
  histogram(v);
  auto const counts = histogram(v, true);
  auto const traffic = meter.read();
  CHECK(traffic.bytes_to_device + traffic.bytes_to_host == 0);
  check_each(values_of(counts), {0, 0, 200'006, 0});
}

TEST_CASE("a value on an edge is in the bin above it, whatever the bins' width")
{
  ON_EACH_BACKEND;
  // Small enough that the offset from `low`, times the number of bins, is exact in float.
  auto const step = GENERATE(3.F, 7.F, 13.F, 0x1.8p-100F, 0x1.4p100F);
  auto const inner = GENERATE(as<length_type>(), 1, 47, 254, 1021);
  CAPTURE(step, inner);
  Vector<float> edges(inner + 2);
  set_values(edges, tabulate(inner + 2,
                             [&](std::size_t n) { return (static_cast<double>(n) - 6) * step; }));
  check_each(values_of(Histogram<>(edges.get(1), edges.get(inner + 1), inner + 2)(edges)),
             Values(inner + 2, 1));
}

TEST_CASE("crowded bins are counted exactly, however many bins there are")
{
  ON_EACH_BACKEND;
  auto const bins = GENERATE(as<length_type>(), 258, 1'048'578);
  Vector<float> v(1'000'003, 0.5F);
  v(Domain<1>(0, 3, 1000)) = 0.25F;
  v(Domain<1>(1, 3, 1000)) = poison<float>();
  Values expected(bins);
  expected[1 + (bins - 2) / 4] = 1000;
  expected[1 + (bins - 2) / 2] = 998'003;
  check_each(values_of(Histogram<>(0, 1, bins)(v)), expected, 0);
}

TEST_CASE("there may be more bins than local memory holds, over the whole range of int")
{
  ON_EACH_BACKEND;
  length_type const bins = 1'000'002;
  Vector<int> const v(4099);
  auto const input = randomise(v, -2e9, 2e9);
  check_each(values_of(Histogram<const_Vector, int>(-2'000'000'000, 2'000'000'000, bins)(v)),
             counted(input, -2e9, 2e9, bins));
}

TEST_CASE("a range may be as wide as float")
{
  ON_EACH_BACKEND;
  check_each(values_of(Histogram<>(-3e38F, 3e38F, 6)(Vector<float>(2, 2e38F))), {0, 0, 0, 0, 2, 0});
}

TEST_CASE("a bad Histogram names its values")
{
  CHECK_THROWS_WITH((Histogram<const_Vector, int>(5, 5, 8)),
                    has_text("the range is 5 to 5 with 8 bins"));
  CHECK_THROWS_WITH(Histogram<>(0, std::numeric_limits<float>::infinity(), 8),
                    has_text("too wide"));
  CHECK_THROWS_AS(Histogram<>(0, 1, 2), std::invalid_argument);
}
