#include "solvers/algebra.hpp"

using namespace vsip;
using namespace test;

TEMPLATE_TEST_CASE("toepsol takes the first row", "", float, double, Cfloat, Cdouble)
{
  using T = TestType;
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const n = GENERATE(as<length_type>(), 1, 2, 9, 13, 300);
  CAPTURE(n);
  auto t = make_vector<T>(n, layout);
  auto const first = randomise(t);
  // Dominant enough to be positive definite, and no more.
  double const diagonal = 4 * std::sqrt(double(n));
  t(0) = T(impl::Real_of<T>(diagonal));
  auto const a = make_table(n, n, [&](auto i, auto j) {
    return i == j ? diagonal : i < j ? first[j - i] : std::conj(first[i - j]);
  });
  auto const b = computed<T>(random_table<T>(n, 1), layout);
  auto const workspace = make_vector<T>(n);

  auto const x = values_of(toepsol(t, b.col(0), workspace, make_vector<T>(n, layout)));
  check_solves<T>(a, {n, 1, x}, table_of(b));
  check_each(values_of(toepsol(t, b.col(0), workspace)), x);
}

TEST_CASE("toepsol reports what is not positive definite")
{
  auto const values = GENERATE(Values{0, 0, 0}, Values{-1, 0, 0}, Values{1, 2, 0}, Values{3, 3, 3},
                               Values{2, 1, -1}, Values{1, 0, poison<double>()});
  Vector<> const t(3);
  set_values(t, values);
  CHECK_THROWS_AS(toepsol(t, Vector<>(3, 1.F), Vector<>(3)), computation_error);
}

TEST_CASE("toepsol names wrong sizes")
{
  CHECK_THROWS_WITH(toepsol(Vector<>(3, 1.F), Vector<>(2, 1.F), Vector<>(3)),
                    "vsip::toepsol: the sizes 3 and 2 differ.");
}
