#include "math/elementwise.hpp"

#include <vsip/selgen.hpp>

using namespace vsip;
using namespace test;

namespace
{

/// Long enough to leave the inline loop.
constexpr length_type n = 600;

template <typename T>
Vector<T> filled(T value)
{
  return Vector<T>(n, value);
}

template <typename View>
auto computed(View const& expression)
{
  return Vector<typename View::value_type>(expression).get(n - 1);
}

} // namespace

TEST_CASE("real, complex and integer operands mix")
{
  ON_EACH_BACKEND;
  CHECK_BINARY(float, Cfloat, add, a + b);
  CHECK_BINARY(Cfloat, float, sub, a - b);
  CHECK_BINARY(float, Cfloat, mul, a* b);
  CHECK_BINARY(Cfloat, float, div, a / b);
  CHECK_BINARY(float, Cfloat, div, a / b);
  CHECK_BINARY(int, double, mul, a* b, -99, 99);
  CHECK_BINARY(Cfloat, double, mul, a* b);
  CHECK_BINARY(cscalar_i, cscalar_i, eq, a == b);
  CHECK_BINARY(cscalar_i, int, ne, a != b);
}

TEST_CASE("a scalar does not widen a floating-point view")
{
  ON_EACH_BACKEND;
  static_assert(std::is_same_v<decltype(2.0 * filled(1.F))::value_type, float>);
  static_assert(std::is_same_v<decltype(filled(Cfloat()) * 2)::value_type, Cfloat>);
  static_assert(std::is_same_v<decltype(filled(1) * 0.5)::value_type, double>);
  CHECK(computed(filled(Cfloat(1, 2)) * 0.5 + 3) == Cfloat(3.5, 1));
  CHECK(computed(Cfloat(0, 1) * filled(2.F)) == Cfloat(0, 2));
  CHECK(computed(filled(3) * 0.5) == 1.5);
  // 0.1F is the larger, so a comparison must not round 0.1 to it.
  CHECK(computed(filled(0.1F) > 0.1));
}

TEST_CASE("complex division and magnitude keep their range")
{
  ON_EACH_BACKEND;
  CHECK(computed(filled(Cfloat(0, 0)) / filled(Cfloat(1e-36F, 0))) == Cfloat(0));
  CHECK(computed(filled(Cfloat(1e20F, 1e20F)) / filled(Cfloat(1e20F, 1e20F))) == Cfloat(1));
  check_each({computed(mag(filled(Cfloat(3e30F, 4e30F)))), computed(hypot(filled(3e30F), 4e30F))},
             {5e30, 5e30}, 1e-6);
  check_each({computed(sqrt(filled(Cfloat(0, 2e38F))))}, {{1e19, 1e19}}, 1e-6);
  CHECK(computed(pow(filled(Cfloat(0)), filled(Cfloat(2)))) == Cfloat(0));
}

TEST_CASE("values are classified")
{
  ON_EACH_BACKEND;
  check_function<float>(
      "is_nan, is_finite, is_normal, ite",
      [](auto const& x) {
        return ite(is_nan(sqrt(x)), -1.F,
                   1.F * is_finite(1 / floor(x)) + 2.F * is_normal(floor(x)));
      },
      [](double a) { return a < 0   ? -1
                            : a < 1 ? 0
                                    : 3; });

  auto const infinity = std::numeric_limits<float>::infinity();
  Vector<float> x(n, 1.F);
  set_values(x(Domain<1>(4)), {poison<float>(), infinity, 0, 1});
  auto const head = [](auto const& flags) { return values_of(Vector<bool>(flags)(Domain<1>(4))); };
  check_each(head(is_nan(x)), {1, 0, 0, 0});
  check_each(head(is_finite(x)), {0, 0, 1, 1});
  check_each(head(is_normal(x)), {0, 0, 0, 1});
  check_each(head(is_nan(cmplx(1.F, x))), {1, 0, 0, 0});
  check_each(head(is_finite(cmplx(1.F, x))), {0, 0, 1, 1});
  check_each(head(is_normal(cmplx(1.F, x))), {0, 0, 0, 1});
}

TEMPLATE_TEST_CASE("vmmul scales rows and columns", "", float, Cdouble)
{
  using T = TestType;
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const columns = GENERATE(as<length_type>(), 1, 7, 1031);
  auto const m = make_matrix<T>(13, columns, layout);
  auto const along = make_vector<T>(columns, layout);
  auto const down = make_vector<float>(13, layout);
  auto result = make_matrix<T>(13, columns, layout);
  auto const a = randomise(m);
  auto const b = randomise(along);
  auto const c = randomise(down);
  result = vmmul<col>(down, vmmul<row>(along, m));
  check_each(
      values_of(result),
      tabulate(a.size(), [&](index_type i) { return a[i] * b[i % columns] * c[i / columns]; }),
      tolerance<T>(1e-6));
}

TEMPLATE_TEST_CASE("ramp counts", "", int, float, double, Cfloat)
{
  using T = TestType;
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const length = GENERATE(as<length_type>(), 1, 15, 100'003);
  auto v = make_vector<T>(length, layout);
  v = ramp(T(7), T(-3), length);
  check_each(values_of(v),
             tabulate(length, [](index_type i) { return 7 - 3 * static_cast<double>(i); }));
}
