#include "solvers/algebra.hpp"

using namespace vsip;
using namespace test;

TEMPLATE_TEST_CASE("lud solves with each form of the matrix", "", float, double, Cfloat, Cdouble)
{
  using T = TestType;
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const n = GENERATE(as<length_type>(), 1, 9, 13, 150);
  CAPTURE(n);
  auto const a = random_table<T>(n, n);
  auto const b = random_table<T>(n, 3);
  lud<T> by_val(n);
  lud<T, by_reference> by_ref(n);
  REQUIRE(by_val.decompose(computed<T>(a, layout)));
  REQUIRE(by_ref.decompose(computed<T>(a, layout)));
  CHECK(by_val.length() == n);

  for_each_op([&]<mat_op_type Op>() {
    CAPTURE(Op);
    auto const x = make_matrix<T>(n, 3, layout);
    CHECK(by_ref.template solve<Op>(computed<T>(b, layout), x));
    check_solves<T>(with_op(Op, a), table_of(x), b);
    check_each(values_of(by_val.template solve<Op>(computed<T>(b, layout))), values_of(x));
  });
}

TEMPLATE_TEST_CASE("lud reports singular and non-finite matrices", "", float, double)
{
  using T = TestType;
  auto const inf = std::numeric_limits<double>::infinity();
  auto const values = GENERATE_COPY(Values(9), Values{1, 2, 3, 4, 5, 6, 7, 8, 9},
                                    Values{0.1, 0.7, 0.3, 0.2, 0.1, 0.6, 0.7, 0.9, 2.1},
                                    Values{1, poison<double>(), 0, 0, 1, 0, 0, 0, 1},
                                    Values{1, 0, 0, 0, inf, 0, 0, 0, 1});
  lud<T> lu(3);
  REQUIRE(lu.decompose(computed<T>(unit_table(3))));
  CHECK_FALSE(lu.decompose(computed<T>({3, 3, values})));
  Matrix<T> const b(3, 1, T(1));
  CHECK_THROWS_AS(lu.template solve<mat_ntrans>(b), computation_error);
  CHECK_FALSE(lu.template solve<mat_ntrans>(b, Matrix<T>(3, 1)));
}

TEST_CASE("lud accepts ill-conditioned and badly scaled matrices")
{
  auto const r = random_table<float>(6, 6);
  auto const a =
      computed<float>(GENERATE_COPY(hilbert_table(6), make_table(6, 6, [&](auto i, auto j) {
                                      return r(i, j) * std::pow(1e3, double(i) - double(j));
                                    })));
  auto const b = random_table<float>(6, 1);
  lud<> lu(6);
  REQUIRE(lu.decompose(a));
  check_solves<float>(table_of(a), table_of(lu.solve<mat_ntrans>(computed<float>(b))), b);
}

TEST_CASE("a copy of a lud keeps its own decomposition")
{
  Matrix<float> const one(1, 1, 1.F);
  lud<> original(1);
  original.decompose(2 * one);
  lud<> copy(5);
  copy = original;
  original.decompose(4 * one);
  CHECK(copy.solve<mat_ntrans>(one).get(0, 0) == 0.5F);
  CHECK(original.solve<mat_ntrans>(one).get(0, 0) == 0.25F);
  CHECK(copy.solve<mat_ntrans>(Matrix<float>(1, 0)).size() == 0);
}

TEST_CASE("lud reads and writes the user's memory, in place and in column order")
{
  std::array memory{2.F, 0.F, 1.F, 4.F};
  Dense<2, float, col2_type> block(Domain<2>(2, 2), memory.data());
  block.admit(true);
  Matrix<float, Dense<2, float, col2_type>> const a(block);
  lud<float, by_reference> lu(2);
  REQUIRE(lu.decompose(a));
  REQUIRE(lu.solve<mat_ntrans>(a, a));
  block.release(true);
  CHECK(memory == std::array{1.F, 0.F, 0.F, 1.F});
}

TEST_CASE("lud names wrong sizes")
{
  lud<> lu(2);
  CHECK_THROWS_WITH(lud<>(0), has_text("0 x 0 matrix is empty"));
  CHECK_THROWS_WITH(
      lu.decompose(Matrix<>(2, 3, 0.F)),
      "vsip::lud::decompose: the matrix is 2 x 3, but this object was made for 2 x 2.");
  lu.decompose(computed<float>(unit_table(2)));
  CHECK_THROWS_WITH(lu.solve<mat_ntrans>(Matrix<>(3, 1, 0.F)), has_text("must have 2 rows"));
  CHECK_THROWS_WITH(lu.solve<mat_ntrans>(Matrix<>(2, 1, 0.F), Matrix<>(1, 2)),
                    has_text("the output has size 1 x 2, but the result has size 2 x 1"));
}
