#include "math/elementwise.hpp"

using namespace test;

TEMPLATE_TEST_CASE("functions of a real or complex value", "", float, double, Cfloat, Cdouble)
{
  using T = TestType;
  ON_EACH_BACKEND;
  // Real roots and logarithms need positive values; complex ones meet all four quadrants.
  double const low = vsip::impl::Complex<T> ? -2 : 0.01;
  CHECK_UNARY(T, neg, -a);
  CHECK_UNARY(T, sq, a * a);
  CHECK_UNARY(T, recip, 1.0 / a);
  CHECK_UNARY(T, mag, std::abs(a));
  CHECK_UNARY(T, magsq, std::norm(a));
  CHECK_UNARY(T, real, std::real(a));
  CHECK_UNARY(T, imag, std::imag(a));
  CHECK_UNARY(T, conj, std::conj(a));
  CHECK_UNARY(T, arg, std::arg(a));
  CHECK_UNARY(T, sqrt, std::sqrt(a), low, 2);
  CHECK_UNARY(T, exp, std::exp(a));
  CHECK_UNARY(T, log, std::log(a), low, 2);
  CHECK_UNARY(T, log10, std::log10(a), low, 2);
  CHECK_UNARY(T, sin, std::sin(a));
  CHECK_UNARY(T, cos, std::cos(a));
  CHECK_UNARY(T, tan, std::tan(a));
  CHECK_UNARY(T, sinh, std::sinh(a));
  CHECK_UNARY(T, cosh, std::cosh(a));
  CHECK_UNARY(T, tanh, std::tanh(a));
}

TEMPLATE_TEST_CASE("functions of a real value", "", float, double)
{
  using T = TestType;
  ON_EACH_BACKEND;
  CHECK_UNARY(T, euler, std::polar(1.0, a));
  CHECK_UNARY(T, rsqrt, 1 / std::sqrt(a), 0.01, 9);
  CHECK_UNARY(T, exp10, std::pow(10, a));
  CHECK_UNARY(T, asin, std::asin(a), -1, 1);
  CHECK_UNARY(T, acos, std::acos(a), -1, 1);
  CHECK_UNARY(T, atan, std::atan(a));
  CHECK_UNARY(T, ceil, std::ceil(a));
  CHECK_UNARY(T, floor, std::floor(a));
}
