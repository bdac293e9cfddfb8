// Plain double-precision values to compare with. Nothing here uses the library.
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

namespace test
{

using Value = std::complex<double>;
/// A view's elements in row-major order.
using Values = std::vector<Value>;

/// Parts uniform in (low, high), and exact in float. Each call gives the next of one sequence.
Values random_values(std::size_t count, bool complex, double low = -1, double high = 1);

/// y[k] = sum of x[n] exp(sign 2 pi i k n / N), along `axis` of a row-major array.
Values dft(Values const& x, std::vector<std::size_t> const& sizes, std::size_t axis, int sign);

Values scaled(Values, Value factor);

/// The L2 norm of the difference over that of `expected`. Infinite if the sizes differ or there is
/// a NaN.
double relative_error(Values const& actual, Values const& expected);

/// Fails the test unless each element is within `tolerance` times the larger of 1 and its size.
/// NaN matches only NaN.
void check_each(Values const& actual, Values const& expected, double tolerance = 0);

/// f(0), f(1), ...
Values tabulate(std::size_t count, auto const& f)
{
  Values values(count);
  for (std::size_t i = 0; i != count; ++i)
    values[i] = f(i);
  return values;
}

} // namespace test
