#include "solvers/algebra.hpp"

using namespace vsip;
using namespace test;

TEMPLATE_TEST_CASE("chold solves from either triangle alone", "", float, double, Cfloat, Cdouble)
{
  using T = TestType;
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const n = GENERATE(as<length_type>(), 1, 9, 13, 70);
  auto const half = GENERATE(lower, upper);
  CAPTURE(n, half);
  auto const root = random_table<T>(n + 5, n);
  auto const a = adjoint(root) * root;
  auto const triangle = make_table(n, n, [&](auto i, auto j) {
    return (half == lower ? i >= j : i <= j) ? a(i, j) : poison<Value>();
  });
  auto const b = random_table<T>(n, 3);

  chold<T, by_reference> by_ref(half, n);
  REQUIRE(by_ref.decompose(computed<T>(triangle, layout)));
  auto const x = make_matrix<T>(n, 3, layout);
  CHECK(by_ref.solve(computed<T>(b, layout), x));
  check_solves<T>(a, table_of(x), b);

  chold<T> by_val(half, n);
  REQUIRE(by_val.decompose(computed<T>(triangle, layout)));
  auto const copy = by_val;
  CHECK_FALSE(by_val.decompose(-computed<T>(a)));
  check_each(values_of(copy.solve(computed<T>(b, layout))), values_of(x));
  CHECK(copy.length() == n);
  CHECK(copy.uplo() == half);
}

TEMPLATE_TEST_CASE("chold reports what is not positive definite", "", float, Cdouble)
{
  using T = TestType;
  auto const inf = std::numeric_limits<double>::infinity();
  auto const values =
      GENERATE_COPY(Values(4), Values{1, 2, 2, 1}, Values{2, 2, 2, 2}, Values{7, 21, 21, 63},
                    Values{1, 0, poison<double>(), 1}, Values{inf, 0, 0, 1});
  chold<T> cholesky(lower, 2);
  CHECK_FALSE(cholesky.decompose(computed<T>({2, 2, values})));
  Matrix<T> const b(2, 1, T(1));
  CHECK_THROWS_AS(cholesky.solve(b), computation_error);
  CHECK_FALSE(cholesky.solve(b, Matrix<T>(2, 1)));
}

TEST_CASE("chold accepts ill-conditioned and badly scaled matrices")
{
  CHECK(chold<>(upper, 6).decompose(computed<float>(hilbert_table(6))));
  CHECK(chold<>(upper, 2).decompose(computed<float>({2, 2, {1e30, 0.5, 0.5, 1e-30}})));
}

TEST_CASE("chold names wrong sizes")
{
  chold<> cholesky(lower, 2);
  CHECK_THROWS_WITH(cholesky.decompose(Matrix<>(3, 3, 0.F)), has_text("the matrix is 3 x 3"));
  CHECK_THROWS_WITH(cholesky.solve(Matrix<>(3, 1, 0.F)), has_text("must have 2 rows"));
}
