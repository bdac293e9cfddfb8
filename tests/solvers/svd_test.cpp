#include "solvers/algebra.hpp"

using namespace vsip;
using namespace test;

TEMPLATE_TEST_CASE("svd factors a matrix of any shape", "", float, double, Cfloat, Cdouble)
{
  using T = TestType;
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const shape = GENERATE(Domain<2>(1, 1), Domain<2>(1, 4), Domain<2>(9, 9), Domain<2>(5, 13),
                              Domain<2>(53, 37));
  auto const storage = GENERATE(svd_uvpart, svd_uvfull);
  auto const m = shape[0].size();
  auto const n = shape[1].size();
  auto const p = std::min(m, n);
  CAPTURE(m, n, storage);
  auto const a = random_table<T>(m, n);

  svd<T> factors(m, n, storage, storage);
  auto const s = values_of(factors.decompose(computed<T>(a, layout)));
  REQUIRE(s.size() == p);
  CHECK(std::ranges::is_sorted(s, std::greater(), [](Value x) { return x.real(); }));
  CHECK(s.back().real() >= 0);

  auto const u = table_of(factors.u(0, (storage == svd_uvfull ? m : p) - 1));
  auto const v = table_of(factors.v(0, (storage == svd_uvfull ? n : p) - 1));
  auto const diagonal =
      make_table(u.columns, v.columns, [&](auto i, auto j) { return i == j ? s[i] : 0; });
  check_close<T>(adjoint(u) * u, unit_table(u.columns));
  check_close<T>(adjoint(v) * v, unit_table(v.columns));
  check_close<T>(u * diagonal * adjoint(v), a);

  check_products<T>(u, layout, [&]<mat_op_type Op, product_side_type Side>(auto... views) {
    return factors.template produ<Op, Side>(views...);
  });
  check_products<T>(v, layout, [&]<mat_op_type Op, product_side_type Side>(auto... views) {
    return factors.template prodv<Op, Side>(views...);
  });

  auto const last_u = make_matrix<T>(m, 1, layout);
  auto const last_v = make_matrix<T>(n, 1, layout);
  CHECK(factors.u(p - 1, p - 1, last_u));
  CHECK(factors.v(p - 1, p - 1, last_v));
  check_each(values_of(last_u), tabulate(m, [&](auto i) { return u(i, p - 1); }));
  check_each(values_of(last_v), tabulate(n, [&](auto i) { return v(i, p - 1); }));
}

TEMPLATE_TEST_CASE("svd converges on repeated, vanishing and extreme values", "", double, Cdouble)
{
  using T = TestType;
  auto const n = GENERATE(as<length_type>(), 2, 3, 8, 41);
  auto const r = random_table<T>(n, n);
  auto const thin = random_table<T>(n, 2);
  auto const square = [n](auto const& f) { return make_table(n, n, f); };
  std::array const tables{
      hilbert_table(n),
      thin * adjoint(thin),
      square([](auto, auto) { return 1.0; }),
      square([](auto i, auto j) { return j == i + 1 ? 1.0 : 0.0; }),
      square([](auto i, auto j) { return j == i + 1 ? 1.0
                                         : j == i   ? double(i % 3)
                                                    : 0.0; }),
      square([&](auto i, auto j) { return double(i == j) + 1e-15 * r(i, j); }),
      square([&](auto i, auto j) { return std::pow(1e-5, double(i + j)) * r(i, j); })};
  auto const kind = GENERATE_COPY(range<std::size_t>(0, tables.size()));
  auto const& a = tables.at(kind);
  auto const scale = GENERATE(1e-200, 1.0, 1e200);
  CAPTURE(n, kind, scale);

  svd<T> factors(n, n, svd_uvfull, svd_uvfull);
  auto const s = values_of(factors.decompose(scale * computed<T>(a)));
  auto const u = table_of(factors.u(0, n - 1));
  auto const v = table_of(factors.v(0, n - 1));
  check_close<T>(adjoint(u) * u, unit_table(n));
  check_close<T>(adjoint(v) * v, unit_table(n));
  check_close<T>(u * square([&](auto i, auto j) { return i == j ? s[i] / scale : 0; }) * adjoint(v),
                 a);
}

TEST_CASE("svd stores U and V independently, whatever the rank")
{
  IN_EACH_LAYOUT;
  auto const for_u = GENERATE(svd_uvnos, svd_uvpart, svd_uvfull);
  auto const for_v = GENERATE(svd_uvnos, svd_uvpart, svd_uvfull);
  svd<Cfloat, by_reference> factors(2, 8, for_u, for_v);
  CHECK(std::tuple(factors.rows(), factors.columns()) == std::tuple(2U, 8U));
  CHECK(std::tuple(factors.ustorage(), factors.vstorage()) == std::tuple(for_u, for_v));
  auto const s = make_vector<float>(2, layout);
  CHECK(factors.decompose(Matrix<Cfloat>(2, 8, Cfloat(3, 4)), s));
  check_each(values_of(s), {20, 0}, 1e-6);

  if (for_u == svd_uvnos)
    CHECK_THROWS_WITH(factors.u(0, 0), has_text("vsip::svd::u: U is not stored"));
  else
    check_each(values_of(magsq(factors.u(0, 0))), {0.5, 0.5}, 1e-6);
  if (for_v == svd_uvnos)
    CHECK_THROWS_WITH(factors.v(0, 0), has_text("V is not stored"));
  else if (for_v == svd_uvpart)
    CHECK_THROWS_WITH(factors.v(1, 2),
                      has_text("columns 1 to 2 are not among those stored, 0 to 1"));
  else
    CHECK(factors.v(1, 7).size(1) == 7);
}

TEST_CASE("svd reports a NaN, and a copy keeps its own factors")
{
  svd<> factors(2, 2, svd_uvfull, svd_uvfull);
  Matrix<> a(2, 2, 0.F);
  check_each(values_of(factors.decompose(a)), {0, 0});
  auto const copy = factors;
  a(0, 1) = poison<float>();
  CHECK_THROWS_AS(factors.decompose(a), computation_error);
  CHECK_FALSE(factors.decompose(a, Vector<>(2)));
  CHECK_THROWS_AS(factors.u(0, 1), computation_error);
  CHECK_FALSE(factors.v(0, 1, a));
  CHECK(copy.v(0, 1, a));
}

TEST_CASE("svd names wrong sizes and storage")
{
  CHECK_THROWS_WITH(svd<>(2, 2, qrd_saveq, svd_uvnos), has_text("each storage must be"));
  svd<> factors(3, 2, svd_uvpart, svd_uvpart);
  CHECK_THROWS_WITH(factors.decompose(Matrix<>(2, 3, 0.F)), has_text("made for 3 x 2"));
  CHECK_THROWS_WITH((factors.produ<mat_trans, mat_rside>(Matrix<>(4, 3, 0.F))),
                    has_text("4 x 3 times 2 x 3"));
}
