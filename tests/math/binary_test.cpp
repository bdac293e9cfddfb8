#include "math/elementwise.hpp"

using namespace test;

TEMPLATE_TEST_CASE("functions of real or complex values", "", float, double, Cfloat, Cdouble)
{
  using T = TestType;
  ON_EACH_BACKEND;
  CHECK_BINARY(T, T, add, a + b);
  CHECK_BINARY(T, T, sub, a - b);
  CHECK_BINARY(T, T, mul, a * b);
  CHECK_BINARY(T, T, jmul, a * std::conj(b));
  CHECK_BINARY(T, T, div, a / b);
  CHECK_BINARY(T, T, pow, std::pow(a, b), 0.1, 2);
  CHECK_BINARY(T, T, maxmg, std::max(std::abs(a), std::abs(b)));
  CHECK_BINARY(T, T, minmg, std::min(std::abs(a), std::abs(b)));
  CHECK_BINARY(T, T, maxmgsq, std::max(std::norm(a), std::norm(b)));
  CHECK_BINARY(T, T, minmgsq, std::min(std::norm(a), std::norm(b)));
}

TEMPLATE_TEST_CASE("functions of real values", "", float, double)
{
  using T = TestType;
  ON_EACH_BACKEND;
  CHECK_BINARY(T, T, fmod, std::fmod(a, b));
  CHECK_BINARY(T, T, hypot, std::hypot(a, b));
  CHECK_BINARY(T, T, atan2, std::atan2(a, b));
  CHECK_BINARY(T, T, cmplx, Value(a, b));
  CHECK_BINARY(T, T, max, std::max(a, b));
  CHECK_BINARY(T, T, min, std::min(a, b));
}

TEMPLATE_TEST_CASE("functions of three values", "", float, Cfloat)
{
  using T = TestType;
  ON_EACH_BACKEND;
  CHECK_TERNARY(T, am, (a + b) * c);
  CHECK_TERNARY(T, ma, a * b + c);
  CHECK_TERNARY(T, msb, a * b - c);
  CHECK_TERNARY(T, sbm, (a - b) * c);
  CHECK_TERNARY(T, expoavg, a * b + (1.0 - a) * c);
}

TEMPLATE_TEST_CASE("a function takes any layout", "", float, Cfloat, int)
{
  using T = TestType;
  ON_EACH_BACKEND;
  check_function<T, T, T>(
      "msb", [](auto const&... x) { return vsip::msb(x...); },
      [](auto a, auto b, auto c) { return a * b - c; }, {-9, 9}, every_layout());
}
