#include "support/test.hpp"

#include <clvsip/filter_design.hpp>
#include <vsip/math.hpp>
#include <vsip/signal.hpp>

#include <numbers>

using namespace vsip;
using namespace test;

namespace
{

/// The difference equation of each section in turn, in the precision Real.
template <typename Real = double>
Values cascade(Values const& b, Values const& a, Values const& input)
{
  using Sample = std::complex<Real>;
  std::vector<Sample> x(input.begin(), input.end());
  for (std::size_t m = 0; m != a.size() / 2; ++m)
  {
    std::vector<Sample> y(x.size());
    for (std::size_t n = 0; n != x.size(); ++n)
      for (std::size_t k = 0; k <= std::min<std::size_t>(n, 2); ++k)
        y[n] += Sample(b[3 * m + k]) * x[n - k] - (k ? Sample(a[2 * m + k - 1]) * y[n - k] : 0);
    x = y;
  }
  return {x.begin(), x.end()};
}

struct Design
{
  Values b;
  Values a;

  template <typename T>
  Iir<T> make(length_type length) const
  {
    Matrix<T> const above(b.size() / 3, 3);
    Matrix<T> const below(a.size() / 2, 2);
    set_values(above, b);
    set_values(below, a);
    return {above, below, length};
  }

  template <typename T>
  Values filter(Values const& input) const
  {
    Vector<T> const x(input.size());
    set_values(x, input);
    return values_of(make<T>(input.size())(x, x));
  }
};

/// A Butterworth low-pass of order 8, by the bilinear transform. Nyquist is 1.
Design butterworth(double cutoff)
{
  double const k = std::tan(cutoff * std::numbers::pi / 2);
  Design design;
  for (int m = 0; m != 4; ++m)
  {
    double const damping = 2 * k * std::sin((2 * m + 1) * std::numbers::pi / 16);
    double const a0 = 1 + damping + k * k;
    design.b.insert(design.b.end(), {k * k / a0, 2 * k * k / a0, k * k / a0});
    design.a.insert(design.a.end(), {2 * (k * k - 1) / a0, (1 - damping + k * k) / a0});
  }
  return design;
}

Design const integrator{{1, 0, 0}, {-1, 0}};

bool is_number(Value value) { return std::isfinite(value.real()); }

template <typename T>
void check_stream(length_type n, length_type sections, Striding layout = Striding::dense)
{
  CAPTURE(n, sections);
  auto const b = make_matrix<T>(sections, 3, layout);
  auto const a = make_matrix<T>(sections, 2, layout);
  auto const x = make_vector<T>(3 * n, layout);
  auto y = make_vector<T>(3 * n, layout);
  auto const expected = cascade(randomise(b), randomise(a, -0.3, 0.3), randomise(x));

  Iir<T> iir(b, a, n);
  for (index_type first = 0; first != 3 * n; first += n)
    iir(x(Domain<1>(first, 1, n)), y(Domain<1>(first, 1, n)));
  CHECK(relative_error(values_of(y), expected) < tolerance<T>(1e-6));
}

/// An Iir computes in double, whatever its samples are.
bool filters_on_device()
{
  auto const device = clvsip::chosen_device();
  return device && device->has_double;
}

} // namespace

TEMPLATE_TEST_CASE("Iir filters a stream in pieces", "", float, double, Cfloat, Cdouble)
{
  ON_EACH_BACKEND;
  check_stream<TestType>(GENERATE(1, 9, 13, 4096, 5003), 4);
}

TEST_CASE("Iir takes any layout")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  check_stream<float>(GENERATE(9, 5003), 4, layout);
}

TEST_CASE("Iir takes any number of sections")
{
  ON_EACH_BACKEND;
  check_stream<float>(5003, GENERATE(0, 1, 5, 9));
}

TEST_CASE("a narrow low-pass with a first-order section stays accurate in float")
{
  ON_EACH_BACKEND;
  auto design = butterworth(0.08);
  design.b.insert(design.b.begin(), {0.1, 0.1, 0});
  design.a.insert(design.a.begin(), {-0.8, 0});
  auto const x = random_values(10'000, false);
  CHECK(relative_error(design.filter<float>(x), cascade(design.b, design.a, x)) < 1e-5);
}

TEST_CASE("a filter with a long memory is as accurate as its difference equation in double")
{
  ON_EACH_BACKEND;
  auto const [name, design] = GENERATE(table<char const*, Design>(
      {{"low-pass at 1e-3", butterworth(1e-3)},
       {"low-pass at 3e-5", butterworth(3e-5)},
       {"low-pass at 1e-6", butterworth(1e-6)},
       {"poles near -1", butterworth(0.9999)},
       {"poles on the unit circle",
        {{1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0}, {-1.9, 1, -2, 1, 1, 0, 0, 1}}}}));
  CAPTURE(name);
  auto const x = random_values(100'003, false, -1, 2);
  auto const exact = cascade<long double>(design.b, design.a, x);
  CHECK(relative_error(design.filter<double>(x), exact) <
        10 * relative_error(cascade(design.b, design.a, x), exact));
}

TEST_CASE("a narrow complex band-pass is as accurate as its difference equation in double")
{
  ON_EACH_BACKEND;
  auto design = butterworth(1e-4);
  for (std::size_t k = 0; k != design.b.size(); ++k)
    design.b[k] *= std::polar(1.0, static_cast<double>(k % 3));
  for (std::size_t k = 0; k != design.a.size(); ++k)
    design.a[k] *= std::polar(1.0, static_cast<double>(k % 2 + 1));
  auto const x = random_values(100'003, true);
  auto const exact = cascade<long double>(design.b, design.a, x);
  CHECK(relative_error(design.filter<Cdouble>(x), exact) <
        10 * relative_error(cascade(design.b, design.a, x), exact));
}

TEST_CASE("a filter of very high order is as accurate as its difference equation in double")
{
  ON_EACH_BACKEND;
  auto const order = GENERATE(as<length_type>(), 24, 64);
  CAPTURE(order);
  if (order == 64 && filters_on_device())
    forced.expect_fallbacks();
  Design design;
  auto const sections = clvsip::low_pass(clvsip::chebyshev1(order, 1), 0.1);
  for (index_type n = 0; n != sections.size(0); ++n)
  {
    auto const s = values_of(sections.row(n));
    design.b.insert(design.b.end(), {s[0], s[1], s[2]});
    design.a.insert(design.a.end(), {s[4], s[5]});
  }
  auto const x = random_values(50'003, false);
  auto const exact = cascade<long double>(design.b, design.a, x);
  CHECK(relative_error(design.filter<double>(x), exact) <
        10 * relative_error(cascade(design.b, design.a, x), exact));
}

TEST_CASE("an integrator counts exactly through a long signal")
{
  ON_EACH_BACKEND;
  length_type const n = 1'200'007;
  Vector<float> const x(n, 1.F);
  auto iir = integrator.make<float>(n);
  iir(x, Vector<float>(n));
  check_each(values_of(iir(x, x)), tabulate(n, [](index_type i) { return double(n + i + 1); }));
}

TEST_CASE("an unstable filter rests until it is struck, and overflows when the serial one does")
{
  ON_EACH_BACKEND;
  if (filters_on_device())
    forced.expect_fallbacks();
  // The response doubles with each sample, for more samples than a double has exponents above 1.
  int const struck = 70'001;
  int const overflows = struck + 1000 + 1024;
  Values x(100'003);
  x[struck] = std::ldexp(1.0, -1000);
  auto y = Design{{1, 0, 0}, {-2, 0}}.filter<double>(x);
  CHECK(std::none_of(y.begin() + overflows, y.end(), is_number));
  y.resize(overflows);
  for (int i = struck; i != overflows; ++i)
    y[i] = std::ldexp(y[i].real(), struck + 1000 - i);
  check_each(y, tabulate(overflows, [](int i) { return i < struck ? 0 : 1; }));
}

TEST_CASE("combs cancel the integrators that follow them, exactly")
{
  ON_EACH_BACKEND;
  if (filters_on_device())
    forced.expect_fallbacks();
  auto const x = tabulate(200'000, [](std::size_t i) { return static_cast<double>(i * i % 1009); });
  Design const cic{{1, -2, 1, 1, -2, 1, 1, 0, 0, 1, 0, 0}, {0, 0, 0, 0, -2, 1, -2, 1}};
  CHECK(relative_error(cic.filter<double>(x), x) == 0);
}

TEST_CASE("a sample that is not finite spoils nothing before it, and all after it")
{
  ON_EACH_BACKEND;
  auto const design = butterworth(0.25);
  auto const bad = GENERATE(as<std::size_t>(), 0, 4095, 4096, 7001);
  auto x = random_values(10'000, false);
  x[bad] = GENERATE(poison<double>(), std::numeric_limits<double>::infinity());
  CAPTURE(bad, x[bad]);
  auto y = design.filter<float>(x);
  CHECK(std::none_of(y.begin() + bad, y.end(), is_number));
  x.resize(bad);
  y.resize(bad);
  check_each(y, cascade(design.b, design.a, x), 1e-5);
}

TEST_CASE("an Iir joins the statements before and after it, and moves nothing between calls")
{
  ON_EACH_BACKEND;
  length_type const n = 5003;
  Vector<float> const x(n, 1.F);
  Vector<float> doubled(n);
  Vector<float> y(n);
  auto iir = integrator.make<float>(n);
  auto const step = [&] {
    doubled = x + x;
    iir(doubled, y);
    y -= x;
  };
  step();
  Meter const meter;
  step();
  step();
  auto const work = meter.read();
  if (backend == Backend::cpu || filters_on_device())
  {
    CHECK(work.kernel_launches == (backend == Backend::opencl ? 4 : 0));
    CHECK(work.bytes_to_device + work.bytes_to_host == 0);
  }
  check_each(values_of(doubled), Values(n, 2));
  check_each(values_of(y), tabulate(n, [](index_type i) { return double(4 * n + 2 * i + 1); }));
}

TEST_CASE("an Iir may write over a shifted input")
{
  ON_EACH_BACKEND;
  auto const n = GENERATE(as<length_type>(), 9, 5003);
  Vector<float> v(n + 1, 1.F);
  integrator.make<float>(n)(v(Domain<1>(n)), v(Domain<1>(1, 1, n)));
  check_each(values_of(v), tabulate(n + 1, [](double i) { return std::max(i, 1.0); }));
}

TEST_CASE("an Iir's state follows it from one backend to the other")
{
  need_device();
  auto const n = GENERATE(as<length_type>(), 7, 5003);
  auto const design = butterworth(0.25);
  auto const x = random_values(5 * n, false);
  auto iir = design.make<double>(n);
  Values y;
  for (auto const backend :
       {Backend::opencl, Backend::cpu, Backend::cpu, Backend::opencl, Backend::automatic})
  {
    clvsip::Scoped_backend const scope(backend);
    Vector<double> const piece(n);
    set_values(piece, {x.begin() + std::ssize(y), x.end()});
    std::ranges::copy(values_of(iir(piece, piece)), std::back_inserter(y));
  }
  check_each(y, cascade(design.b, design.a, x), 1e-13);
}

TEST_CASE("an Iir owns its coefficients and its state")
{
  ON_EACH_BACKEND;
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
  CHECK_THROWS_WITH(iir(Vector<>(8), Vector<>(7)), has_text("the input has size 8"));
  CHECK_THROWS_WITH(iir(Vector<>(6), Vector<>(5)), has_text("this input gives 6 outputs"));
  CHECK_THROWS_WITH(iir(Vector<>(7), Vector<>(8)), has_text("the output has size 8"));
}
