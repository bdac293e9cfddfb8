#include "support/test.hpp"

#include <vsip/signal.hpp>

#include <numbers>

using namespace vsip;
using namespace test;

namespace
{

/// The difference equation of each section in turn.
Values cascade(Values const& b, Values const& a, Values x)
{
  for (std::size_t m = 0; m != a.size() / 2; ++m)
  {
    Values y(x.size());
    for (std::size_t n = 0; n != x.size(); ++n)
      for (std::size_t k = 0; k <= std::min<std::size_t>(n, 2); ++k)
        y[n] += b[3 * m + k] * x[n - k] - (k ? a[2 * m + k - 1] * y[n - k] : 0);
    x = y;
  }
  return x;
}

} // namespace

TEMPLATE_TEST_CASE("Iir filters a stream in pieces", "", float, double, Cfloat, Cdouble)
{
  using T = TestType;
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const n = GENERATE(as<length_type>(), 1, 9, 13, 5000);
  auto const sections = GENERATE(as<length_type>(), 1, 3);
  CAPTURE(n, sections);
  auto const b = make_matrix<T>(sections, 3, layout);
  auto const a = make_matrix<T>(sections, 2, layout);
  auto x = make_vector<T>(3 * n, layout);
  auto y = make_vector<T>(3 * n, layout);
  auto const expected = cascade(randomise(b), randomise(a, -0.3, 0.3), scaled(randomise(x), -1));
  x = -x;

  Iir<T> iir(b, a, n);
  for (index_type first = 0; first != 3 * n; first += n)
    iir(x(Domain<1>(first, 1, n)), y(Domain<1>(first, 1, n)));
  CHECK(relative_error(values_of(y), expected) < tolerance<T>(1e-6));
}

TEST_CASE("a narrow low-pass with a first-order section stays accurate in float")
{
  ON_EACH_BACKEND;
  // Butterworth of order 8 at 0.08 of Nyquist, by the bilinear transform.
  double const k = std::tan(0.04 * std::numbers::pi);
  Values above{0.1, 0.1, 0};
  Values below{-0.8, 0};
  for (int m = 0; m != 4; ++m)
  {
    double const damping = 2 * k * std::sin((2 * m + 1) * std::numbers::pi / 16);
    double const a0 = 1 + damping + k * k;
    above.insert(above.end(), {k * k / a0, 2 * k * k / a0, k * k / a0});
    below.insert(below.end(), {2 * (k * k - 1) / a0, (1 - damping + k * k) / a0});
  }
  Matrix<float> const b(5, 3);
  Matrix<float> const a(5, 2);
  set_values(b, above);
  set_values(a, below);
  Vector<float> x(10'000);
  auto const input = scaled(randomise(x), -1);
  x = -x;
  CHECK(relative_error(values_of(Iir<>(b, a, 10'000)(x, x)), cascade(above, below, input)) < 1e-5);
}

TEST_CASE("an Iir owns its coefficients and its state")
{
  // y[n] = x[n] + y[n - 1]
  Matrix<> b(1, 3, 0.F);
  Matrix<> a(1, 2, 0.F);
  b(0, 0) = 1;
  a(0, 0) = -1;
  Iir<> iir(b, a, 2);
  Iir<float, state_no_save> forgetful(b, a, 2);
  b = 0;
  auto const run = [](auto& filter) { return values_of(filter(Vector<>(2, 1.F), Vector<>(2))); };

  check_each(run(iir), {1, 2});
  auto copy = iir;
  check_each(run(iir), {3, 4});
  check_each(run(copy), {3, 4});
  iir.reset();
  copy = iir;
  check_each(run(iir), {1, 2});
  check_each(run(copy), {1, 2});
  check_each(run(forgetful), {1, 2});
  check_each(run(forgetful), {1, 2});
}

TEST_CASE("an Iir reports its attributes and wrong sizes")
{
  Matrix<> const b(2, 3, 0.F);
  Iir<> iir(b, Matrix<>(2, 2, 0.F), 7);
  CHECK(std::pair(iir.kernel_size(), iir.filter_order()) == std::pair(4UL, 4UL));
  CHECK(std::pair(iir.input_size(), iir.output_size()) == std::pair(7UL, 7UL));
  CHECK(iir.continuous_filtering() == state_save);
  static_assert(Iir<float, state_no_save>::continuous_filtering == state_no_save);
  CHECK_THROWS_WITH(Iir<>(b, b, 7), has_text("B is 2 x 3 and A is 2 x 3"));
  CHECK_THROWS_WITH(iir(Vector<>(6), Vector<>(7)), has_text("the input has size 6"));
  CHECK_THROWS_WITH(iir(Vector<>(7), Vector<>(8)), has_text("the output has size 8"));
}
