// Results that are representable, though a plain way to them is not.

#include "support/test.hpp"

#include <vsip/math.hpp>

using namespace vsip;
using namespace test;

TEMPLATE_TEST_CASE("complex division does not overflow midway", "", float, double)
{
  ON_EACH_BACKEND;
  using C = complex<TestType>;
  constexpr auto huge = std::numeric_limits<TestType>::max() / 4 * 3;
  length_type const n = GENERATE(4, 1000);
  auto const check = [&](C a, C b, Value expected) {
    Vector<C> const quotients = Vector<C>(n, a) / Vector<C>(n, b);
    CHECK(std::abs(to_value(quotients.get(n - 1)) / expected - 1.0) < 1e-6);
  };
  check({huge, huge}, {huge, huge}, 1);
  check({huge, huge}, {2, 2}, huge / 2);
  check(huge / 1024, {huge, huge}, Value(1, -1) / 2048.0);
}

TEST_CASE("a mean is finite though the sum is not")
{
  ON_EACH_BACKEND;
  length_type const n = GENERATE(10, 1000, 300'000);
  CHECK(std::abs(meanval(Vector<float>(n, 1e38F)) / 1e38F - 1) < 1e-6);
  CHECK(std::abs(meansqval(Vector<float>(n, 1e19F)) / 1e38F - 1) < 1e-6);
  CHECK(std::isinf(meanval(Vector<float>(n, INFINITY))));
}
