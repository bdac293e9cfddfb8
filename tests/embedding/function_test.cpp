#include "support/test.hpp"

#include <clvsip/function.hpp>
#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

namespace
{

auto const& limit()
{
  // Its names are some that kernels use too.
  static clvsip::Function const function(
      [](float x, float knee) { return x / (knee + std::abs(x)); },
      "float size = fabs(a), R = b; return a / (R + size);");
  return function;
}

double limited(Value x, double knee) { return x.real() / (knee + std::abs(x.real())); }

} // namespace

TEST_CASE("a user's function gives its values at any size and layout")
{
  ON_EACH_BACKEND;
  length_type const n = GENERATE(7, 3000, 200'000);
  auto const x = make_vector<float>(n, GENERATE(Striding::dense, Striding::reversed));
  auto const values = randomise(x);
  auto const expected = tabulate(n, [&](index_type i) { return 2 * limited(values[i], 3); });
  CHECK(std::abs(limit()(x, 3).get(1) - expected[1].real() / 2) < 1e-6);
  Vector<float> y(n);
  y = 2.F * limit()(x, 3);
  check_each(values_of(y), expected, 1e-6);
  CHECK(limit()(1, 3) == 0.25F);
}

TEST_CASE("a user's function fuses with transforms and reductions")
{
  ON_EACH_BACKEND;
  clvsip::Function const rotate(
      [](Cfloat z, bool turns, int gain) {
        return (turns ? z * Cfloat(0, 1) : z) * static_cast<float>(gain);
      },
      "return (b ? (float2)(-a.y, a.x) : a) * (float)c;");
  clvsip::Function const is_strong([](Cfloat const& z) { return std::norm(z) > 1000; },
                                   "return a.x * a.x + a.y * a.y > 1000;");
  length_type const n = 1024;
  Vector<Cfloat> const x(n);
  auto const spectrum = scaled(dft(randomise(x), {n}, 0, -1), {0, 2});
  Fft<const_Vector, Cfloat, Cfloat, fft_fwd> const fft(n, 1);
  Vector<float> y(n);

  Meter const meter;
  y = limit()(real(fft(rotate(x, true, 2))), 100);
  CHECK(meter.read().kernel_launches == (backend == Backend::opencl ? 1 : 0));
  check_each(values_of(y), tabulate(n, [&](index_type k) { return limited(spectrum[k], 100); }),
             1e-5);

  Vector<Cfloat> const loud(n, Cfloat(40));
  loud.block().put(3, 0);
  CHECK(sumval(is_strong(loud)) == n - 1);
}

TEST_CASE("functions that differ only in their text are different functions")
{
  Forced_backend const forced(Backend::opencl);
  Vector<float> const x(1000, 1.F);
  Vector<float> y(1000);
  auto const evaluate = [&](char const* body) {
    y = clvsip::Function([](float a) { return a; }, body)(x);
    return y.get(0);
  };
  CHECK(evaluate("return a + 1; // one") == 2);
  CHECK(evaluate("return a + 2;") == 3);
  Meter const meter;
  CHECK(evaluate("return a + 1; // one") == 2);
  CHECK(meter.read().program_builds == 0);
}

TEST_CASE("a device form that would build into a wrong kernel is refused")
{
  auto const define = [](char const* body) { clvsip::Function([](float a) { return a; }, body); };
  CHECK_THROWS_WITH(define("2 * a;"), has_text("no return"));
  CHECK_THROWS_WITH(define("# define T 2\nreturn T * a;"), has_text("a macro"));
}

TEST_CASE("a device form that does not build is reported by its statement, which loses nothing")
{
  Forced_backend const forced(Backend::opencl);
  clvsip::Function const faulty([](float a) { return a; }, "return no_such_name;");
  Vector<float> y(1000, 1.F);
  y += 1.F;
  CHECK_THROWS_AS(y = faulty(y), std::invalid_argument);
  CHECK_THROWS_WITH(y = faulty(y), has_text("clvsip::Function") && has_text("'no_such_name'"));
  check_each(values_of(y), Values(1000, 2));
}

TEST_CASE("a user's function takes eight arguments")
{
  ON_EACH_BACKEND;
  clvsip::Function const digits(
      [](int a, int b, int c, int d, int e, int f, int g, int h) {
        return a + 10 * (b + 10 * (c + 10 * (d + 10 * (e + 10 * (f + 10 * (g + 10 * h))))));
      },
      "return a + 10 * (b + 10 * (c + 10 * (d + 10 * (e + 10 * (f + 10 * (g + 10 * h))))));");
  auto const n = GENERATE(as<length_type>(), 3, 300, 100'003);
  Vector<int> const one(n, 1);
  Vector<int> const two(n, 2);
  Vector<int> y = digits(one, two, 3, 2 * two, 5, one + 5, 7, 4 * two);
  check_each(values_of(y), Values(n, 87'654'321));
  y = digits(one, two, two, one, one, one, two, two);
  check_each(values_of(y), Values(n, 22'111'221));
}
