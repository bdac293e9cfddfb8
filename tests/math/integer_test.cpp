#include "math/elementwise.hpp"

using namespace test;

namespace
{

long as_long(double value) { return static_cast<long>(value); }

} // namespace

TEST_CASE("integer arithmetic")
{
  ON_EACH_BACKEND;
  CHECK_UNARY(int, neg, -a, -99, 99);
  CHECK_UNARY(int, mag, std::abs(a), -99, 99);
  CHECK_UNARY(int, sqrt, std::sqrt(a), 0, 99);
  CHECK_BINARY(int, int, add, a + b, -99, 99);
  CHECK_BINARY(int, int, sub, a - b, -99, 99);
  CHECK_BINARY(int, int, mul, a* b, -99, 99);
  CHECK_BINARY(int, int, div, b == 0 ? 0 : as_long(a / b), -9, 9);
  CHECK_BINARY(int, int, max, std::max(a, b), -99, 99);
  CHECK_BINARY(int, int, min, std::min(a, b), -99, 99);
}

TEMPLATE_TEST_CASE("complex integers", "", vsip::cscalar_i, std::complex<std::int16_t>,
                   std::complex<std::int8_t>)
{
  using T = TestType;
  ON_EACH_BACKEND;
  CHECK_UNARY(T, conj, std::conj(a), -7, 7);
  CHECK_UNARY(T, sq, a * a, -7, 7);
  CHECK_UNARY(T, mag, std::abs(a), -7, 7);
  CHECK_BINARY(T, T, sub, a - b, -7, 7);
  CHECK_BINARY(T, T, mul, a * b, -7, 7);
  CHECK_BINARY(T, T, jmul, a * std::conj(b), -7, 7);
  CHECK_BINARY(T, double, mul, a* b, -7, 7);
}

TEMPLATE_TEST_CASE("comparisons", "", int, float)
{
  using T = TestType;
  ON_EACH_BACKEND;
  CHECK_BINARY(T, T, eq, a == b);
  CHECK_BINARY(T, T, ne, a != b);
  CHECK_BINARY(T, T, lt, a < b);
  CHECK_BINARY(T, T, le, a <= b);
  CHECK_BINARY(T, T, gt, a > b);
  CHECK_BINARY(T, T, ge, a >= b);
}

TEST_CASE("logic and bits")
{
  ON_EACH_BACKEND;
  CHECK_UNARY(int, lnot, a == 0);
  CHECK_BINARY(int, int, land, a != 0 && b != 0, -3, 3);
  CHECK_BINARY(int, int, lor, a != 0 || b != 0, -3, 3);
  CHECK_BINARY(int, int, lxor, (a != 0) != (b != 0), -3, 3);
  CHECK_UNARY(int, bnot, ~as_long(a), -99, 99);
  CHECK_BINARY(int, int, band, as_long(a) & as_long(b), -99, 99);
  CHECK_BINARY(int, int, bor, as_long(a) | as_long(b), -99, 99);
  CHECK_BINARY(int, int, bxor, as_long(a) ^ as_long(b), -99, 99);
  check_function<int, int>(
      "operators on bool",
      [](auto const& x, auto const& y) { return (~(x > 0) ^ (y <= 0)) || (!(x == y) && (x >= 1)); },
      [](double a, double b) { return !(a > 0) != (b <= 0) || (a != b && a >= 1); });
  check_function<int, int>(
      "operators on int",
      [](auto const& x, auto const& y) { return ite(x != y, -x & y, ~x | y) + (x < y); },
      [](double a, double b) {
        return (a != b ? -as_long(a) & as_long(b) : ~as_long(a) | as_long(b)) + (a < b);
      });
}
