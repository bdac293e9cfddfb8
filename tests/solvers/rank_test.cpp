// A matrix is refused for its rank, and never for its units.

#include "solvers/algebra.hpp"

#include <numbers>
#include <random>

using namespace vsip;
using namespace test;

namespace
{

template <typename T>
Matrix<T> matrix_of(Table const& table)
{
  Matrix<T> m(table.rows, table.columns);
  set_values(m, table.values);
  return m;
}

/// Products of these are exact in float.
template <typename T>
Table whole_numbers(std::mt19937& engine, std::size_t rows, std::size_t columns)
{
  auto const draw = [&] { return double(engine() % 19) - 9; };
  return make_table(rows, columns,
                    [&](auto, auto) { return Value{draw(), impl::Complex<T> ? draw() : 0}; });
}

/// Powers of two, which round nothing, over that many decades on either side of 1.
std::vector<double> random_units(std::mt19937& engine, std::size_t n, double decades)
{
  std::uniform_real_distribution<double> exponent(-decades, decades);
  std::vector<double> units(n);
  for (auto& unit : units)
    unit = std::exp2(std::round(exponent(engine) * std::log2(10)));
  return units;
}

Table in_units(Table const& a, std::vector<double> const& rows, std::vector<double> const& columns)
{
  return make_table(a.rows, a.columns,
                    [&](auto i, auto j) { return rows[i] * a(i, j) * columns[j]; });
}

/// Hermitian, with a condition number under 3.
template <typename T>
Table dominant_table(std::size_t n, std::size_t band)
{
  auto const r = random_table<T>(n, n);
  return make_table(n, n, [&](auto i, auto j) -> Value {
    if (i == j)
      return 3.0 * double(std::min(n, 2 * band));
    return std::max(i, j) - std::min(i, j) > band ? 0 : i > j ? r(i, j) : std::conj(r(j, i));
  });
}

/// Small whole numbers in a band, so that products are exact. It is well conditioned.
template <typename T>
Table whole_band(std::mt19937& engine, std::size_t n, std::size_t below, std::size_t above)
{
  auto const noise = whole_numbers<T>(engine, n, n);
  return make_table(n, n, [&](auto i, auto j) -> Value {
    if (i == j)
      return 15.0 * double(std::min(n, below + above));
    return i > j + below || j > i + above ? 0 : noise(i, j);
  });
}

/// Compares in the units in which the matrix is well conditioned.
void check_in_units(auto const& solution, std::vector<double> const& units, Table const& x,
                    double most_error = 1e-11)
{
  auto const plain = in_units(table_of(solution), units, std::vector(x.columns, 1.0));
  CHECK(relative_error(plain.values, x.values) < most_error);
}

} // namespace

TEMPLATE_TEST_CASE("exactly singular matrices are refused in any units", "", float, double, Cfloat,
                   Cdouble)
{
  using T = TestType;
  auto const n = GENERATE(as<length_type>(), 2, 3, 4, 8, 32, 70);
  auto const decades = GENERATE(0.0, 6.0, sizeof(impl::Real_of<T>) == 4 ? 12.0 : 140.0);
  CAPTURE(n, decades);
  std::mt19937 engine(n);
  std::array<int, 4> passed{};
  for (length_type trial = 0; trial <= 2000 / (n * n); ++trial)
  {
    auto const rank = trial % 5 == 4 ? n / 2 : n - 1;
    auto const b = whole_numbers<T>(engine, n, rank);
    auto const c = whole_numbers<T>(engine, rank, n);
    auto const rows = random_units(engine, 2 * n, decades);
    auto const columns = random_units(engine, n, decades);
    auto const square = matrix_of<T>(in_units(b * c, rows, columns));
    auto const tall = in_units(whole_numbers<T>(engine, 2 * n, rank) * c, rows, columns);
    auto const gram = matrix_of<T>(in_units(b * adjoint(b), rows, rows));
    passed[0] += lud<T>(n).decompose(square);
    passed[1] += qrd<T>(n, n, qrd_nosaveq).decompose(square);
    passed[2] += qrd<T>(2 * n, n, qrd_nosaveq).decompose(matrix_of<T>(tall));
    passed[3] += chold<T>(trial % 2 == 0 ? lower : upper, n).decompose(gram);
  }
  CHECK(passed == std::array{0, 0, 0, 0});
}

TEMPLATE_TEST_CASE("a singular matrix that was rounded to float is refused", "", float, Cfloat)
{
  using T = TestType;
  auto const n = GENERATE(as<length_type>(), 3, 8, 40);
  CAPTURE(n);
  for (length_type trial = 0; trial != 200 / n; ++trial)
  {
    auto const b = random_table<T>(n, n - 1);
    auto const a = matrix_of<T>(b * random_table<T>(n - 1, n));
    CHECK_FALSE(lud<T>(n).decompose(a));
    CHECK_FALSE(qrd<T>(n, n, qrd_nosaveq).decompose(a));
    CHECK_FALSE(chold<T>(lower, n).decompose(matrix_of<T>(b * adjoint(b))));
  }
}

TEMPLATE_TEST_CASE("regular matrices are solved in bad units", "", float, double, Cfloat, Cdouble)
{
  using T = TestType;
  auto const n = GENERATE(as<length_type>(), 3, 8, 20);
  auto const band = GENERATE(as<length_type>(), 1, 100);
  auto const decades = GENERATE(2.0, 5.0, 9.0);
  CAPTURE(n, band, decades);
  std::mt19937 engine(n);
  for (int trial = 0; trial != 10; ++trial)
  {
    auto const a = dominant_table<T>(n, band);
    auto const x = random_table<T>(n, 1);
    auto const rows = random_units(engine, n, decades);
    auto const columns = random_units(engine, n, decades);
    auto const b = matrix_of<T>(in_units(a * x, rows, {1}));
    auto const check = [&](Matrix<T> const& solution, auto const& units) {
      CHECK(relative_error(in_units(table_of(solution), units, {1}).values, x.values) < 1e-6);
    };

    auto const general = matrix_of<T>(in_units(a, rows, columns));
    lud<T> lu(n);
    REQUIRE(lu.decompose(general));
    check(lu.template solve<mat_ntrans>(b), columns);

    chold<T> cholesky(lower, n);
    REQUIRE(cholesky.decompose(matrix_of<T>(in_units(a, rows, rows))));
    check(cholesky.solve(b), rows);

    check(llsqsol(general, b), columns);
  }
}

TEMPLATE_TEST_CASE("square systems keep their digits in units of any size", "", double, Cdouble)
{
  using T = TestType;
  auto const n = GENERATE(as<length_type>(), 3, 8, 20);
  auto const [below, above] = GENERATE(table<length_type, length_type>({{1, 1}, {0, 2}, {20, 20}}));
  auto const [row_decades, column_decades] =
      GENERATE(table<double, double>({{0, 9}, {9, 0}, {18, 18}, {140, 140}, {0, 280}, {280, 0}}));
  CAPTURE(n, below, above, row_decades, column_decades);
  std::mt19937 engine(n);
  for (int trial = 0; trial != 4; ++trial)
  {
    auto const a = whole_band<T>(engine, n, below, above);
    auto const rows = random_units(engine, n, row_decades);
    auto const columns = random_units(engine, n, column_decades);
    auto const general = matrix_of<T>(in_units(a, rows, columns));
    // Exact zeros leave some equations with no terms to hide an error behind.
    auto const noise = whole_numbers<T>(engine, n, 1);
    auto const x =
        make_table(n, 2, [&](auto i, auto j) { return j == 0 ? noise(i, 0) : double(i == 1); });

    lud<T> lu(n);
    REQUIRE(lu.decompose(general));
    for_each_op([&]<mat_op_type Op>() {
      bool const flips = Op == mat_trans || Op == mat_herm;
      auto const b = in_units(with_op(Op, a) * x, flips ? columns : rows, {1, 1});
      check_in_units(lu.template solve<Op>(matrix_of<T>(b)), flips ? rows : columns, x);
    });
    check_in_units(llsqsol(general, matrix_of<T>(in_units(a * x, rows, {1, 1}))), columns, x);
  }
}

TEMPLATE_TEST_CASE("tall banded systems keep their digits under any weights", "", double, Cdouble)
{
  using T = TestType;
  auto const decades = GENERATE(4.0, 9.0, 30.0, 60.0, 200.0);
  CAPTURE(decades);
  length_type const n = 8;
  std::mt19937 engine(n);
  for (int trial = 0; trial != 20; ++trial)
  {
    // The lower rows measure single unknowns, so no weights make the problem ill-posed. Some do
    // cost digits, by making the band a recursion.
    auto const band = whole_band<T>(engine, n, 1, 1);
    auto const a = make_table(
        n + 3, n, [&](auto i, auto j) { return i < n ? band(i, j) : double(j == 3 * (i - n)); });
    auto const rows = random_units(engine, n + 3, decades);
    auto const columns = random_units(engine, n, 9);
    auto const x = make_table(n, 1, [&](auto, auto) { return 1.0 + double(engine() % 9); });
    qrd<T> qr(n + 3, n, qrd_nosaveq);
    Matrix<T> const solution(n, 1);
    bool const solved = qr.decompose(matrix_of<T>(in_units(a, rows, columns))) &&
                        qr.lsqsol(matrix_of<T>(in_units(a * x, rows, {1})), solution);
    // The squares of the widest weights do not fit in a double.
    CHECK((solved || decades > 60));
    if (solved)
      check_in_units(solution, columns, x, 1e-9);
  }
}

TEMPLATE_TEST_CASE("covsol solves with rows that Q and R have no digits for", "", double, Cdouble)
{
  using T = TestType;
  length_type const n = 8;
  std::mt19937 engine(n);
  for (int trial = 0; trial != 20; ++trial)
  {
    auto const a = whole_band<T>(engine, n, 1, 1);
    auto const rows = random_units(engine, n, 40);
    auto const b = random_table<T>(n, 1);
    lud<T> plain(n);
    REQUIRE(plain.decompose(matrix_of<T>(a)));
    auto const y = table_of(plain.template solve<mat_herm>(matrix_of<T>(b)));
    auto const z = make_table(n, 1, [&](auto i, auto) { return y(i, 0) / (rows[i] * rows[i]); });
    std::vector const ones(n, 1.0);
    check_in_units(covsol(matrix_of<T>(in_units(a, rows, ones)), matrix_of<T>(b)), ones,
                   table_of(plain.template solve<mat_ntrans>(matrix_of<T>(z))));
  }
}

TEMPLATE_TEST_CASE("lud is accurate where elimination doubles the values at each step", "", double,
                   Cdouble)
{
  using T = TestType;
  auto const n = GENERATE(as<length_type>(), 30, 60, 128);
  auto const wilkinson = make_table(n, n, [&](auto i, auto j) {
    return i == j || j == n - 1 ? 1.0 : i > j ? -1.0 : 0.0;
  });
  auto const a = with_op(GENERATE(mat_ntrans, mat_trans), wilkinson);
  auto const x = random_table<T>(n, 2);
  lud<T> lu(n);
  REQUIRE(lu.decompose(matrix_of<T>(a)));
  for_each_op([&]<mat_op_type Op>() {
    check_in_units(lu.template solve<Op>(matrix_of<T>(with_op(Op, a) * x)), std::vector(n, 1.0), x);
  });
}

TEST_CASE("a refined solve reports overflow, and passes a NaN on")
{
  lud<double> lu(2);
  REQUIRE(lu.decompose(matrix_of<double>({2, 2, {0x1p-900, 0, 0, 1}})));
  auto const huge = matrix_of<double>({2, 1, {0x1p900, 1}});
  CHECK_FALSE(lu.solve<mat_ntrans>(huge, Matrix<double>(2, 1)));
  CHECK_THROWS_WITH(lu.solve<mat_ntrans>(huge), has_text("no accurate solution"));
  auto const x = lu.solve<mat_ntrans>(matrix_of<double>({2, 2, {poison<double>(), 1, 1, 1}}));
  CHECK(std::isnan(x.get(0, 0)));
  CHECK(x.get(0, 1) == 0x1p900);
  CHECK(lu.solve<mat_ntrans>(Matrix<double>(2, 0)).size() == 0);
}

TEMPLATE_TEST_CASE("a triangle that substitution solves exactly is regular", "", float, double)
{
  using T = TestType;
  double const big = 0x1p27;
  Table const a{3, 3, {1, big, 0, 0, 1, big, 0, 0, 1}};
  Matrix<T> const first = matrix_of<T>({3, 1, {1, 0, 0}});
  Matrix<T> const last = matrix_of<T>({3, 1, {0, 0, 1}});
  lud<T> lu(3);
  REQUIRE(lu.decompose(matrix_of<T>(a)));
  check_each(values_of(lu.template solve<mat_ntrans>(last)), {big * big, -big, 1});
  REQUIRE(lu.decompose(matrix_of<T>(adjoint(a))));
  check_each(values_of(lu.template solve<mat_ntrans>(first)), {1, -big, big * big});
  check_each(values_of(llsqsol(matrix_of<T>(a), last)), {big * big, -big, 1});
}

TEST_CASE("heavily weighted rows do not hide the rank of a tall matrix")
{
  auto const a = matrix_of<float>({4, 2, {1e9, 1e9, 2e9, 2e9, 1, -1, 2, -2}});
  check_each(values_of(llsqsol(a, matrix_of<float>({4, 1, {3e9, 6e9, 1, 2}}))), {2, 1}, 1e-5);
}

TEMPLATE_TEST_CASE("small rows keep their digits among heavily weighted ones", "", float, double,
                   Cfloat, Cdouble)
{
  using T = TestType;
  auto const n = GENERATE(as<length_type>(), 3, 8, 70);
  auto const extra = GENERATE(as<length_type>(), 0, 5);
  auto const m = n + extra;
  CAPTURE(m, n);
  std::mt19937 engine(m);
  for (length_type trial = 0; trial <= 100 / n; ++trial)
  {
    // A row is a multiple of one of these, so the system has an exact solution in any weights.
    auto const noise = whole_numbers<T>(engine, n, n);
    auto const rows = make_table(m, n, [&](auto i, auto j) {
      return noise(i % n, j) + (i % n == j ? 20.0 * double(n) : 0);
    });
    std::vector<double> weights(m);
    for (index_type i = 0; i != m; ++i)
      weights[i] = i < n && engine() % 2 == 0 ? 0x1p40 : 1;
    auto const a = in_units(rows, weights, std::vector<double>(n, 1));
    auto const x = whole_numbers<T>(engine, n, 1);
    qrd<T> qr(m, n, qrd_saveq);
    REQUIRE(qr.decompose(matrix_of<T>(a)));
    CHECK(relative_error(values_of(qr.lsqsol(matrix_of<T>(a * x))), x.values) < 1e-9);

    auto const q = table_of(qr.template prodq<mat_ntrans, mat_lside>(matrix_of<T>(unit_table(m))));
    check_close<T>(table_of(qr.template prodq<mat_herm, mat_lside>(matrix_of<T>(q))),
                   unit_table(m));
  }
}

TEST_CASE("unknowns that are exactly zero do not fail a weighted solve")
{
  constexpr double entries[4][3] = {{2e8, 2e8, 3e8}, {0, 4, 0}, {-2, 1, 5}, {0, 2, 0}};
  std::mt19937 engine(1);
  for (int trial = 0; trial != 20; ++trial)
  {
    auto const a = matrix_of<float>(
        make_table(4, 3, [&](auto i, auto j) { return entries[i][j] * double(1 + engine() % 5); }));
    Matrix<float> const b = a(Domain<2>(4, 1));
    check_each(values_of(llsqsol(a, b)), {1, 0, 0}, 1e-6);
  }
}

TEST_CASE("the limit of the condition number follows the value type")
{
  auto const passes = []<typename T>(T, length_type n) {
    auto const a = matrix_of<T>(hilbert_table(n));
    return lud<T>(n).decompose(a) + chold<T>(lower, n).decompose(a) +
           qrd<T>(n, n, qrd_nosaveq).decompose(a);
  };
  CHECK(passes(0.F, 6) == 3);
  CHECK(passes(0.F, 8) == 0);
  CHECK(passes(0.0, 10) == 3);
  CHECK(passes(0.0, 13) == 0);
}

TEST_CASE("a float covariance with a jammer 55 dB over the noise is regular")
{
  length_type const n = 64;
  auto const r = make_table(n, n, [](auto i, auto j) {
    return std::polar(std::pow(10, 5.5), 0.7 * (double(i) - double(j))) + double(i == j);
  });
  CHECK(chold<Cfloat>(lower, n).decompose(matrix_of<Cfloat>(r)));
  CHECK(lud<Cfloat>(n).decompose(matrix_of<Cfloat>(r)));
}

TEMPLATE_TEST_CASE("toepsol refuses the covariance of too few tones", "", float, double)
{
  using T = TestType;
  auto const tones = GENERATE(as<length_type>(), 1, 2, 4, 8);
  std::mt19937 engine(tones);
  std::uniform_real_distribution<double> frequency(0, std::numbers::pi);
  auto const n = 2 * tones + 1;
  for (int trial = 0; trial != 100; ++trial)
  {
    Values first_row(n);
    for (length_type tone = 0; tone != tones; ++tone)
    {
      auto const step = frequency(engine);
      for (length_type k = 0; k != n; ++k)
        first_row[k] += std::cos(step * double(k));
    }
    Vector<T> const t(n);
    set_values(t, first_row);
    CHECK_THROWS_AS(toepsol(t, Vector<T>(n, 1), Vector<T>(n)), computation_error);
  }
}
