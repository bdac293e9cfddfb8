#include "support/test.hpp"

#include <vsip/math.hpp>

using namespace vsip;
using namespace test;

namespace
{

/// Along the dimension whose elements are `stride` apart in row-major order.
Values running_sums(Values values, std::size_t length, std::size_t stride)
{
  for (std::size_t i = 0; i != values.size(); ++i)
    if (i / stride % length != 0)
      values[i] += values[i - stride];
  return values;
}

} // namespace

TEST_CASE("a vector's running sums, of any length and in place")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const n = GENERATE(as<length_type>(), 1, 15, 1021, 4099, 16'384, 100'003);
  CAPTURE(n);
  auto const x = make_vector<float>(n, layout);
  auto const y = make_vector<float>(n, layout);
  auto const expected = running_sums(randomise(x, 0, 1), n, 1);
  cumsum<0>(x, y);
  check_each(values_of(y), expected, 1e-6);
  cumsum<0>(x, x);
  check_each(values_of(x), expected, 1e-6);
}

TEST_CASE("a long running sum stays accurate, and repeats bit for bit")
{
  ON_EACH_BACKEND;
  length_type const n = 2'000'003;
  Vector<float> const x(n, 0.1F);
  Vector<float> const y(n);
  Vector<float> const again(n);
  cumsum(x, y);
  cumsum(x, again);
  CHECK(alltrue(y == again));
  check_each(values_of(y), tabulate(n, [](double i) { return (i + 1) * double{0.1F}; }), 5e-7);
}

TEST_CASE("a running sum is not spoiled before a value that is not finite")
{
  ON_EACH_BACKEND;
  length_type const n = 100'003;
  Vector<float> x(n, 1.F);
  auto const bad = GENERATE(poison<float>(), std::numeric_limits<float>::infinity());
  x(50'001) = bad;
  cumsum(x, x);
  check_each(values_of(x), tabulate(n, [&](double i) { return i < 50'001 ? i + 1 : bad; }));
}

TEST_CASE("a long running sum joins the statements before and after it")
{
  ON_EACH_BACKEND;
  length_type const n = 100'003;
  Vector<int> x(n, 1);
  Vector<int> y(n);
  Meter const meter;
  x += x;
  cumsum(x, y);
  y *= 3;
  CHECK(meter.read().kernel_launches == (backend == Backend::opencl ? 2 : 0));
  check_each(values_of(x), Values(n, 2));
  check_each(values_of(y), tabulate(n, [](double i) { return 6 * (i + 1); }));
}

TEST_CASE("running sums along rows and along columns")
{
  ON_EACH_BACKEND;
  auto const layout = GENERATE(Striding::dense, Striding::reversed, Striding::transposed);
  auto const [rows, columns] =
      GENERATE(table<length_type, length_type>({{3, 20'011}, {5003, 21}, {301, 263}, {1001, 23}}));
  CAPTURE(layout, rows);
  auto const x = make_matrix<int>(rows, columns, layout);
  auto const y = make_matrix<int>(rows, columns, layout);
  auto const input = randomise(x, -99, 99);
  cumsum<row>(x, y);
  check_each(values_of(y), running_sums(input, columns, 1));
  cumsum<col>(x, y);
  check_each(values_of(y), running_sums(input, rows, columns));
}

TEMPLATE_TEST_CASE("running sums of each value type, along a tensor", "", double, Cfloat, Cdouble,
                   cscalar_i)
{
  ON_EACH_BACKEND;
  auto const x = make_tensor<TestType>(3, 67, 5);
  auto const y = make_tensor<TestType>(3, 67, 5);
  auto const input = randomise(x, 0, 9);
  cumsum<1>(x, y);
  check_each(values_of(y), running_sums(input, 67, 5), tolerance<TestType>(1e-6));
}

TEST_CASE("running sums may be written over a shifted input")
{
  ON_EACH_BACKEND;
  length_type const n = 20'000;
  Vector<int> v(n + 1, 1);
  cumsum<0>(v(Domain<1>(n)), v(Domain<1>(1, 1, n)));
  check_each(values_of(v), tabulate(n + 1, [](double i) { return std::max(i, 1.0); }));
}

TEST_CASE("running sums are converted after they are added up")
{
  ON_EACH_BACKEND;
  Vector<int> const sums(3);
  cumsum<0>(Vector<float>(3, 0.6F), sums);
  check_each(values_of(sums), {0, 1, 1});
}

TEMPLATE_TEST_CASE("modulate keeps its phase to the last sample", "", float, Cfloat, Cdouble)
{
  using T = TestType;
  using Real = impl::Real_of<T>;
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT_ON_THE_HOST;
  auto const n = GENERATE(as<length_type>(), 1, 15, 100'003);
  auto const x = make_vector<T>(n, layout);
  auto const y = make_vector<complex<Real>>(n, layout);
  auto const input = randomise(x);
  auto const next = modulate(x, Real(-2.75), Real(0.5), y);
  check_each(values_of(y),
             tabulate(n,
                      [&](index_type k) {
                        return input[k] * std::polar(1.0, 0.5 - 2.75 * static_cast<double>(k));
                      }),
             tolerance<T>(1e-6) + 1e-12);
  CHECK(next == 0.5 - 2.75 * static_cast<double>(n));
}
