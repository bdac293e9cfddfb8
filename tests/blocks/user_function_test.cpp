#include "blocks/produce.hpp"

#include <vsip/math.hpp>
#include <vsip/selgen.hpp>

#include <functional>

using namespace vsip;
using namespace test;

namespace
{

float halve(float a) { return a / 2; }
float difference(float const& a, float const& b) { return a - b; }
float mix(float a, float b, float c) { return a + 2 * b + 4 * c; }
Index<2> unfold(index_type i) { return {i / 2, i % 2}; }

struct Truncate
{
  using argument_type = float;
  using result_type = int;
  int calls = 0;
  float operator()(float a) { return ++calls, a; }
};

} // namespace

TEST_CASE("users' functions apply to each element")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const rows = GENERATE(as<length_type>{}, 1, 9, 257);
  auto const make = [&] { return make_matrix<float>(rows, rows == 1 ? 1 : 263, layout); };
  auto a = make(), b = make(), c = make();
  auto const x = produce(a), y = produce(b), z = produce(c);
  auto const check = [&](auto const& expression, auto const& expected) {
    auto result = make();
    result = expression;
    check_each(values_of(result), tabulate(x.size(), expected), 1e-6);
  };

  check(unary(halve, a), [&](index_type i) { return x[i] / 2.0; });
  check(binary(difference, a, -b) + c, [&](index_type i) { return x[i] + y[i] + z[i]; });
  check(ternary<float>(&mix, a, b, c),
        [&](index_type i) { return x[i] + 2.0 * y[i] + 4.0 * z[i]; });
}

TEST_CASE("every kind of function is taken")
{
  Vector<float> const v = ramp(0.25F, 2.F, 2);
  static_assert(std::is_same_v<decltype(unary(Truncate(), v))::value_type, int>);
  check_each(values_of(unary(Truncate(), v)), {0, 2});
  check_each(values_of(unary<double>(Truncate(), v)), {0.25, 2.25});
  check_each(values_of(unary<float>(std::sqrt, v)), {0.5, 1.5});
  check_each(values_of(binary<float>(std::fmax, v, 1.F - v)), {0.75, 2.25});
  check_each(values_of(binary(std::less<float>(), v, 1.F - v)), {1, 0});
  check_each(values_of(unary([gain = 4](auto a) mutable { return gain * a; }, v)), {1, 9});
  CHECK(sumval(ternary(mix, v, v, v)) == 17.5);
  CHECK(sumval(unary(halve, Tensor<float>(2, 3, 4, 1))) == 12);

  Vector<Index<2>> const indices = unary(unfold, ramp<index_type>(0, 1, 4));
  CHECK(indices.get(2) == Index<2>(1, 0));
  CHECK_THROWS_WITH(binary(difference, v, Vector<float>(3)), has_text("binary: the sizes 2 and 3"));
}
