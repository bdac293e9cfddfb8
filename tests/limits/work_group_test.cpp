// Kernels whose items work together, in groups of as few as one.

#include "limits/small_device.hpp"

#include <vsip/math.hpp>
#include <vsip/signal.hpp>

#include <numeric>

using namespace vsip;
using namespace test;

TEST_CASE("a reduction is right in small groups")
{
  On_small_device const on_device;
  Vector<float> const x(100'003);
  set_values(x, tabulate(x.size(), [](index_type i) { return static_cast<double>(i % 7); }));
  x.put(77'777, 9);
  CHECK(sumval(x) == 14'286 * 21 + 9);
  Index<1> where;
  CHECK(maxval(x, where) == 9);
  CHECK(where[0] == 77'777);
}

TEST_CASE("a running sum is right in small groups, where an item adds up many parts' totals")
{
  On_small_device const on_device;
  Vector<int> const x(100'003);
  auto sums = randomise(x, -99, 99);
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  cumsum(x, x);
  check_each(values_of(x), sums);
}

TEST_CASE("a transpose is right in small groups")
{
  On_small_device const on_device;
  Matrix<float> x(131, 203);
  Matrix<float> y(203, 131, poison<float>());
  auto const values = randomise(x.transpose());
  y = x.transpose();
  check_each(values_of(y), values);
}

TEST_CASE("a real transform of 4096 points is right in small groups")
{
  On_small_device const on_device;
  length_type const n = 4096;
  length_type const bins = n / 2 + 1;
  Matrix<float> const x(3, n);
  auto const input = randomise(x);
  auto const whole = dft(input, {3, n}, 1, -1);

  auto const y = Fftm<float, Cfloat, row, fft_fwd>({3, n}, 1)(x);
  CHECK(relative_error(values_of(y), tabulate(3 * bins, [&](index_type i) {
                         return whole[i / bins * n + i % bins];
                       })) < 1e-6);
  auto const back = Fftm<Cfloat, float, row, fft_inv>({3, n}, 1.F / n)(y);
  CHECK(relative_error(values_of(back), input) < 1e-6);
}
