#include "support/reference.hpp"

#include "support/catch.hpp"

#include <limits>
#include <numbers>
#include <random>

namespace test
{
namespace
{

/// Splits off the smallest prime factor, and follows the definition for that.
Values transform_line(Values const& x, int sign)
{
  auto const n = x.size();
  if (n == 1)
    return x;
  std::size_t prime = 2;
  while (n % prime != 0)
    ++prime;
  auto const roots = tabulate(n, [&](std::size_t k) {
    return std::polar(1.0, sign * 2 * std::numbers::pi * static_cast<double>(k) /
                               static_cast<double>(n));
  });
  Values y(n);
  for (std::size_t first = 0; first != prime; ++first)
  {
    auto const part = transform_line(
        tabulate(n / prime, [&](std::size_t i) { return x[first + prime * i]; }), sign);
    for (std::size_t k = 0; k != n; ++k)
      y[k] += roots[k * first % n] * part[k % part.size()];
  }
  return y;
}

bool matches(double actual, double expected, double allowed)
{
  if (std::isnan(expected))
    return std::isnan(actual);
  return actual == expected || std::abs(actual - expected) <= allowed;
}

} // namespace

Values random_values(std::size_t count, bool complex, double low, double high)
{
  static thread_local std::mt19937 engine(2026);
  std::uniform_real_distribution<float> uniform(static_cast<float>(low), static_cast<float>(high));
  return tabulate(count, [&](std::size_t) {
    double const real = uniform(engine);
    return Value(real, complex ? uniform(engine) : 0);
  });
}

Values dft(Values const& x, std::vector<std::size_t> const& sizes, std::size_t axis, int sign)
{
  std::size_t stride = 1;
  for (auto d = axis + 1; d != sizes.size(); ++d)
    stride *= sizes[d];
  auto const length = sizes[axis];

  Values y(x.size());
  for (std::size_t line = 0; line != x.size() / length; ++line)
  {
    auto const start = line / stride * stride * length + line % stride;
    auto const spectrum = transform_line(
        tabulate(length, [&](std::size_t i) { return x[start + i * stride]; }), sign);
    for (std::size_t k = 0; k != length; ++k)
      y[start + k * stride] = spectrum[k];
  }
  return y;
}

Values scaled(Values values, Value factor)
{
  for (auto& value : values)
    value *= factor;
  return values;
}

double relative_error(Values const& actual, Values const& expected)
{
  constexpr double worst = std::numeric_limits<double>::infinity();
  if (actual.size() != expected.size())
    return worst;
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i != actual.size(); ++i)
  {
    error += std::norm(actual[i] - expected[i]);
    size += std::norm(expected[i]);
  }
  return error == 0 ? 0 : std::isnan(error) ? worst : std::sqrt(error / size);
}

void check_each(Values const& actual, Values const& expected, double tolerance)
{
  REQUIRE(actual.size() == expected.size());
  std::size_t wrong = 0;
  for (std::size_t i = 0; i != actual.size(); ++i)
  {
    auto const size = std::abs(expected[i]);
    auto const allowed = tolerance * (std::isfinite(size) ? std::max(1.0, size) : 1);
    if (!(matches(actual[i].real(), expected[i].real(), allowed) &&
          matches(actual[i].imag(), expected[i].imag(), allowed)) &&
        wrong++ == 0)
      UNSCOPED_INFO("element " << i << " is " << actual[i] << ", not " << expected[i]);
  }
  CHECK(wrong == 0);
}

} // namespace test
