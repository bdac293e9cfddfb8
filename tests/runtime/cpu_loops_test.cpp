// The CPU backend's vector loops, by each way into them. It is run again at each CLVSIP_SIMD.

#include "support/test.hpp"

#include <vsip/math.hpp>
#include <vsip/selgen.hpp>

#include <bit>
#include <numeric>
#include <random>

using namespace vsip;
using namespace test;

namespace
{

/// Around the limits of the inline loop, a vector, a tile and the work that is run at once.
constexpr std::array<length_type, 10> lengths{3,    16,   63,     64,     67,
                                              1024, 2049, 32'767, 70'001, 262'145};

/// The special values, then numbers of every magnitude, then numbers near 1.
template <typename T>
Vector<T> whole_range(unsigned seed)
{
  using Limits = std::numeric_limits<T>;
  std::array const special{
      T(0), T(1), Limits::infinity(), Limits::quiet_NaN(), Limits::max(), Limits::denorm_min()};
  std::mt19937_64 random(seed);
  Vector<T> x(20'011);
  for (index_type i = 0; i != x.size(); ++i)
  {
    auto const bits = random();
    T value = static_cast<T>(static_cast<double>(bits) * 0x1p-64 * (i % 2 ? 1 : 100));
    if (i < 1000)
      value = special[bits / 2 % special.size()];
    else if (i < 10'000)
      std::memcpy(&value, &bits, sizeof value);
    x.put(i, random() % 2 ? value : -value);
  }
  return x;
}

template <typename T>
double ulps_between(T actual, long double exact)
{
  auto const rounded = static_cast<T>(exact);
  if (!std::isfinite(rounded) || !std::isfinite(actual))
    return actual == rounded || (std::isnan(actual) && std::isnan(rounded)) ? 0 : INFINITY;
  auto const exponent = std::max(std::ilogb(rounded), std::numeric_limits<T>::min_exponent - 1);
  return static_cast<double>(
      std::ldexp(std::abs(actual - exact), std::numeric_limits<T>::digits - 1 - exponent));
}

template <typename T>
void check_ulps(char const* name, Vector<T> actual, Vector<T> a, Vector<T> b,
                long double (*exact)(long double, long double))
{
  double worst = 0;
  index_type where = 0;
  for (index_type i = 0; i != a.size(); ++i)
    if (auto const error = ulps_between(actual.get(i), exact(a.get(i), b.get(i))); error > worst)
      std::tie(worst, where) = std::pair(error, i);
  CAPTURE(name, a.get(where), b.get(where), actual.get(where));
  CHECK(worst <= 4);
}

} // namespace

#define CHECK_ULPS(ours, exact)                                                                    \
  check_ulps<TestType>(#ours, y = ours, a, b,                                                      \
                       [](long double a, [[maybe_unused]] long double b) { return exact; })

TEMPLATE_TEST_CASE("functions are within 4 ulp over their whole range", "", float, double)
{
  Forced_backend const forced(Backend::cpu);
  auto const a = whole_range<TestType>(1);
  auto const b = whole_range<TestType>(2);
  Vector<TestType> y(a.size());
  CHECK_ULPS(sin(a), std::sin(a));
  CHECK_ULPS(cos(a), std::cos(a));
  CHECK_ULPS(tan(a), std::tan(a));
  CHECK_ULPS(sinh(a), std::sinh(a));
  CHECK_ULPS(cosh(a), std::cosh(a));
  CHECK_ULPS(tanh(a), std::tanh(a));
  CHECK_ULPS(asin(a), std::asin(a));
  CHECK_ULPS(acos(a), std::acos(a));
  CHECK_ULPS(atan(a), std::atan(a));
  CHECK_ULPS(exp(a), std::exp(a));
  CHECK_ULPS(vsip::exp10(a), std::pow(10.L, a));
  CHECK_ULPS(log(a), std::log(a));
  CHECK_ULPS(log10(a), std::log10(a));
  CHECK_ULPS(pow(a, b), std::pow(a, b));
  CHECK_ULPS(atan2(a, b), std::atan2(a, b));
  CHECK_ULPS(hypot(a, b), std::hypot(a, b));
  CHECK_ULPS(mag(cmplx(a, b)), std::hypot(a, b));
  CHECK_ULPS(arg(cmplx(a, b)), std::atan2(b, a));
  CHECK_ULPS(imag(euler(a)), std::sin(a));
}

TEST_CASE("a function's value does not depend on the element's place")
{
  Forced_backend const forced(Backend::cpu);
  auto const x = whole_range<float>(3);
  Vector<float> const all = sin(x);
  for (length_type const length : {64, 67, 1031})
  {
    Domain<1> const part(15'001, 1, length);
    check_each(values_of(Vector<float>(sin(x(part)))), values_of(all(part)));
  }
}

TEMPLATE_TEST_CASE("arithmetic is rounded as the scalar functions round it", "", float, Cfloat,
                   Cdouble)
{
  using T = TestType;
  using Real = impl::Real_of<T>;
  Forced_backend const forced(Backend::cpu);
  auto const n = GENERATE(from_range(lengths));
  auto const layout = GENERATE(Striding::dense, Striding::reversed);
  CAPTURE(n, layout);
  auto const a = make_vector<T>(n, layout), b = make_vector<T>(n, layout);
  randomise(a);
  randomise(b);
  auto y = make_vector<T>(n, layout);
  auto const check = [&](auto const& formula) {
    clvsip::flush();
    y = formula(a, b);
    check_each(values_of(y),
               tabulate(n, [&](std::size_t i) { return to_value(formula(a.get(i), b.get(i))); }));
  };
  Real const k = 0.3F;
  check([](auto p, auto q) { return jmul(p, q); });
  check([](auto p, auto q) { return ma(p, q, p); });
  check([](auto p, auto q) { return add(mul(q, q), mul(p, q)); });
  check([&](auto p, auto q) { return add(q, mul(k, p)); });
  check([&](auto p, auto q) { return vsip::div(sub(k, p), sub(sq(q), k)); });
}

TEST_CASE("packed views may overlap, and may hold positions or be filled")
{
  Forced_backend const forced(Backend::cpu);
  auto const n = GENERATE(from_range(lengths));
  CAPTURE(n);
  Vector<float> v(2 * n);
  auto const check_after = [&](auto const& statement, auto const& expected) {
    v = ramp(0.F, 1.F, 2 * n);
    clvsip::flush();
    statement();
    check_each(values_of(v), tabulate(2 * n, expected));
  };
  Domain<1> const low(n), next(1, 1, n), high(n, 1, n);
  check_after([&] { v(next) = v(low) + v(low); },
              [&](std::size_t i) { return i == 0 || i > n ? i : 2. * (i - 1); });
  check_after([&] { v(next) = v(low); },
              [&](std::size_t i) { return i == 0 || i > n ? i : i - 1; });
  check_after([&] { v(high) = v(low); }, [&](std::size_t i) { return i % n; });
  check_after([&] { v(low) += 2.F * v(high); },
              [&](std::size_t i) { return i < n ? 3 * i + 2 * n : i; });
  check_after([&] { v(high) = 7.F; }, [&](std::size_t i) { return i < n ? i : 7; });
}

TEST_CASE("small statements wait for pending work, and obey a forced backend")
{
  auto const n = GENERATE(as<length_type>(), 16, 1024);
  Vector<float> a(n, 1.F), y(n, 0.F);
  {
    Forced_backend const forced(Backend::opencl);
    y = a + a;
  }
  {
    Forced_backend const forced(Backend::opencl);
    CHECK(sumval(a) == n);
  }
  Forced_backend const forced(Backend::cpu);
  CHECK(sumval(y) == 2 * n);

  // A reversed statement of this size is a task, and stays pending.
  Vector<float> x(1 << 16, 1.F), z(1 << 16);
  z = x(pick(x.size(), Striding::reversed)) + 1.F;
  x(Domain<1>(n)) = y + y;
  CHECK(sumval(z) == 2 << 16);
  CHECK(sumval(x(Domain<1>(n))) == 4 * n);
}

TEMPLATE_TEST_CASE("a sum has the same bits whether or not its input is pending", "", float,
                   Cdouble)
{
  Forced_backend const forced(Backend::cpu);
  auto const n = GENERATE(from_range(lengths));
  CAPTURE(n);
  Vector<TestType> x(n);
  auto const values = randomise(x, 0, 1);
  auto const pending = impl::view_of(impl::evaluate((x / 3.F).impl_term()));
  auto const fused = sumval(pending);
  CHECK(sumval(pending) == fused);
  CHECK(sumval(x / 3.F) == fused);
  check_each({fused}, {std::accumulate(values.begin(), values.end(), Value()) / 3.},
             tolerance<TestType>(2e-7) + 1e-13);
}

TEMPLATE_TEST_CASE("a sum of squares, products or magnitudes has the bits of the stored terms' sum",
                   "", float, double)
{
  Forced_backend const forced(Backend::cpu);
  auto const n = GENERATE(from_range(lengths));
  CAPTURE(n);
  Vector<TestType> a(n), b(n);
  randomise(a);
  randomise(b);
  auto const of_stored = [](auto const& terms) {
    Vector<TestType> const stored = terms;
    clvsip::sync();
    return sumval(stored);
  };
  CHECK(sumsqval(a) == of_stored(a * a));
  CHECK(dot(a, b) == of_stored(a * b));
  CHECK(sumval(mag(a)) == of_stored(mag(a)));
  CHECK(sumsqval(a - b) == of_stored(sq(a - b)));
}

TEST_CASE("a float sum is finite though some of its terms together are not")
{
  Forced_backend const forced(Backend::cpu);
  Vector<float> x(1024, 0x1p127F);
  x(Domain<1>(1, 2, 512)) = -0x1p127F;
  CHECK(sumval(x) == 0);
}

TEMPLATE_TEST_CASE("an extremum is found at any place", "", float, double, short)
{
  Forced_backend const forced(Backend::cpu);
  auto const n = GENERATE(from_range(lengths));
  for (index_type const place : {n - 1, n / 2, index_type{0}})
  {
    CAPTURE(n, place);
    Vector<TestType> x(n, std::is_integral_v<TestType> ? 0 : poison<TestType>());
    x.put(n - 1, 5);
    x.put(place, 5);
    Index<1> index;
    CHECK(maxval(x, index) == 5);
    CHECK(index[0] == place);
    CHECK(minval(-x, index) == -5);
    CHECK(index[0] == place);
  }
}

TEMPLATE_TEST_CASE("integer samples become floats", "", std::int8_t, std::int16_t)
{
  Forced_backend const forced(Backend::cpu);
  auto const n = GENERATE(from_range(lengths));
  Vector<complex<TestType>> const samples(n);
  auto const values = randomise(samples, -127, 127);
  check_each(values_of(Vector<Cfloat>(samples)), values);
}

TEMPLATE_TEST_CASE("transposes keep their edges", "", short, float, Cfloat)
{
  Forced_backend const forced(Backend::cpu);
  auto const rows = GENERATE(as<length_type>(), 3, 64, 131);
  Matrix<TestType> m(rows, 203), t(203, rows);
  auto const values = randomise(m, -1000, 1000);
  t = m.transpose();
  check_each(values_of(t.transpose()), values);
  t += m.transpose();
  check_each(values_of(t.transpose()), scaled(values, 2));
}
