#include "solvers/algebra.hpp"

using namespace vsip;
using namespace test;

#define IN_EACH_SHAPE                                                                              \
  auto const shape =                                                                               \
      GENERATE(Domain<2>(1, 1), Domain<2>(9, 9), Domain<2>(13, 5), Domain<2>(67, 53));             \
  auto const m = shape[0].size();                                                                  \
  auto const n = shape[1].size();                                                                  \
  CAPTURE(m, n)

TEMPLATE_TEST_CASE("qrd finds Q and R, and applies them in every form", "", float, double, Cfloat,
                   Cdouble)
{
  using T = TestType;
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  IN_EACH_SHAPE;
  auto const storage = GENERATE(qrd_saveq1, qrd_saveq);
  auto const a = random_table<T>(m, n);
  qrd<T> qr(m, n, storage);
  REQUIRE(qr.decompose(computed<T>(a, layout)));
  CHECK(std::tuple(qr.rows(), qr.columns(), qr.qstorage()) == std::tuple(m, n, storage));

  auto const unit = unit_table(storage == qrd_saveq ? m : n);
  auto const q = table_of(qr.template prodq<mat_ntrans, mat_lside>(computed<T>(unit)));
  check_close<T>(adjoint(q) * q, unit);
  auto const projected = adjoint(q) * a;
  auto const triangle = [&](auto i, auto j) { return i <= j ? projected(i, j) : 0; };
  check_close<T>(q * make_table(unit.rows, n, triangle), a);

  check_products<T>(q, layout, [&]<mat_op_type Op, product_side_type Side>(auto... views) {
    return qr.template prodq<Op, Side>(views...);
  });

  auto const b = random_table<T>(n, 2);
  auto const alpha = random_table<T>(1, 1);
  auto const scalar = computed<T>(alpha).get(0, 0);
  auto const alpha_b = make_table(n, 2, [&](auto i, auto j) { return alpha(0, 0) * b(i, j); });
  for_each_op([&]<mat_op_type Op>() {
    auto const x = make_matrix<T>(n, 2, layout);
    CHECK(qr.template rsol<Op>(computed<T>(b, layout), scalar, x));
    check_close<T>(with_op(Op, make_table(n, n, triangle)) * table_of(x), alpha_b, 1e-3);
    check_each(values_of(qr.template rsol<Op>(computed<T>(b), scalar)), values_of(x));
  });
}

TEMPLATE_TEST_CASE("covariance and least-squares systems are solved", "", float, double, Cfloat,
                   Cdouble)
{
  using T = TestType;
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  IN_EACH_SHAPE;
  auto const table = random_table<T>(m, n);
  auto const normal = adjoint(table) * table;
  auto const a = computed<T>(table, layout);
  qrd<T, by_reference> qr(m, n, qrd_nosaveq);
  REQUIRE(qr.decompose(a));
  auto const blank = [&] { return make_matrix<T>(n, 2, layout); };

  auto const b = computed<T>(random_table<T>(n, 2), layout);
  auto const x = blank();
  CHECK(qr.covsol(b, x));
  check_solves<T>(normal, table_of(x), table_of(b));
  check_each(values_of(qr.covsol(b)), values_of(x));
  check_each(values_of(covsol(a, b)), values_of(x));
  check_each(values_of(covsol(a, b, blank())), values_of(x));

  auto const c = computed<T>(random_table<T>(m, 2), layout);
  auto const y = blank();
  CHECK(qr.lsqsol(c, y));
  check_solves<T>(normal, table_of(y), adjoint(table) * table_of(c));
  check_each(values_of(qr.lsqsol(c)), values_of(y));
  check_each(values_of(llsqsol(a, c)), values_of(y));
  check_each(values_of(llsqsol(a, c, blank())), values_of(y));
}

TEMPLATE_TEST_CASE("dependent columns are reported", "", float, double, Cfloat, Cdouble)
{
  using T = TestType;
  auto const m = GENERATE(as<length_type>(), 3, 10, 1000);
  auto a = computed<T>(random_table<T>(m, 3));
  qrd<T> qr(m, 3, qrd_saveq1);
  REQUIRE(qr.decompose(a));
  auto const copy = qr;

  SECTION("a zero column") { a.col(1) = 0; }
  SECTION("a multiple") { a.col(2) = 3 * a.col(0); }
  SECTION("a rounded sum") { a.col(2) = a.col(0) + a.col(1); }
  SECTION("a NaN") { a(1, 2) = poison<T>(); }

  Matrix<T> const tall(m, 1, T(1));
  Matrix<T> const b(3, 1, T(1));
  Matrix<T> const x(3, 1);
  CHECK_FALSE(qr.decompose(a));
  CHECK_FALSE(qr.lsqsol(tall, x));
  CHECK_FALSE(qr.covsol(b, x));
  CHECK_THROWS_AS(qr.template rsol<mat_ntrans>(b, 1), computation_error);
  CHECK_THROWS_AS(covsol(a, b), computation_error);
  CHECK_THROWS_AS(llsqsol(a, tall, x), computation_error);
  CHECK(copy.lsqsol(tall, x));
}

TEST_CASE("qrd accepts ill-conditioned and badly scaled matrices")
{
  CHECK(qrd<>(6, 6, qrd_nosaveq).decompose(computed<float>(hilbert_table(6))));
  check_each(values_of(llsqsol(computed<float>({2, 2, {1e9, 1e9, 1, -1}}),
                               computed<float>({2, 1, {3e9, 1}}))),
             {2, 1}, 1e-6);
  check_each(values_of(llsqsol(computed<double>({2, 2, {1e200, 1e-200, 1e200, -1e-200}}),
                               computed<double>({2, 1, {3, 1}}))),
             {2e-200, 1e200}, 1e-14);
}

TEST_CASE("qrd names wrong sizes and missing storage")
{
  CHECK_THROWS_WITH(qrd<>(2, 3, qrd_saveq), has_text("2 x 3, but must have at least as many rows"));
  CHECK_THROWS_WITH(qrd<>(3, 2, svd_uvfull), has_text("the storage must be"));
  Matrix<> const m(3, 2, 1.F);
  CHECK_THROWS_WITH((qrd<>(3, 2, qrd_nosaveq).prodq<mat_trans, mat_lside>(m)),
                    has_text("Q is not stored"));
  CHECK_THROWS_WITH((qrd<>(3, 2, qrd_saveq1).prodq<mat_ntrans, mat_lside>(m)),
                    has_text("3 x 2 times 3 x 2"));
  CHECK_THROWS_WITH(covsol(m, m),
                    "vsip::covsol: the right-hand side is 3 x 2, but must have 2 rows.");
}
