// Textbook matrix arithmetic in double precision, to check the solvers' results with.
#pragma once

#include "support/test.hpp"

#include <vsip/solvers.hpp>

namespace test
{

struct Table
{
  std::size_t rows;
  std::size_t columns;
  Values values;

  Value operator()(std::size_t i, std::size_t j) const { return values[i * columns + j]; }
};

Table make_table(std::size_t rows, std::size_t columns, auto const& f)
{
  return {rows, columns,
          tabulate(rows * columns, [&](std::size_t i) { return f(i / columns, i % columns); })};
}

template <typename T>
Table random_table(std::size_t rows, std::size_t columns)
{
  return {rows, columns, random_values(rows * columns, vsip::impl::Complex<T>)};
}

inline Table unit_table(std::size_t n)
{
  return make_table(n, n, [](auto i, auto j) { return i == j ? 1.0 : 0.0; });
}

inline Table hilbert_table(std::size_t n)
{
  return make_table(n, n, [](auto i, auto j) { return 1.0 / double(i + j + 1); });
}

inline Table operator*(Table const& a, Table const& b)
{
  REQUIRE(a.columns == b.rows);
  return make_table(a.rows, b.columns, [&](auto i, auto j) {
    Value sum;
    for (std::size_t k = 0; k != a.columns; ++k)
      sum += a(i, k) * b(k, j);
    return sum;
  });
}

inline Table with_op(vsip::mat_op_type op, Table const& a)
{
  auto const at = [&](auto i, auto j) {
    return op == vsip::mat_herm || op == vsip::mat_conj ? std::conj(a(i, j)) : a(i, j);
  };
  if (op == vsip::mat_ntrans || op == vsip::mat_conj)
    return make_table(a.rows, a.columns, at);
  return make_table(a.columns, a.rows, [&](auto i, auto j) { return at(j, i); });
}

inline Table adjoint(Table const& a) { return with_op(vsip::mat_herm, a); }

template <typename View>
Table table_of(View const& view)
{
  return {view.size(0), view.size(1), values_of(view)};
}

/// A view of the table that a statement has just written, so on the device if that is forced.
template <typename T>
auto computed(Table const& table, Striding layout = Striding::dense)
{
  auto view = make_matrix<T>(table.rows, table.columns, layout);
  set_values(view, scaled(table.values, -1));
  view = -view;
  return view;
}

template <typename T>
void check_close(Table const& actual, Table const& expected, double in_float = 1e-5)
{
  REQUIRE(actual.rows == expected.rows);
  CHECK(relative_error(actual.values, expected.values) < tolerance<T>(in_float));
}

/// Checks A X = B against the sizes of A and X, which is fair however A is conditioned.
template <typename T>
void check_solves(Table const& a, Table const& x, Table const& b)
{
  auto const sizes = [](Table const& m) {
    return make_table(m.rows, m.columns, [&](auto i, auto j) { return std::abs(m(i, j)); });
  };
  auto const product = a * x;
  auto const bound = sizes(a) * sizes(x);
  REQUIRE(product.values.size() == b.values.size());
  auto const residual = [&](std::size_t i) {
    return (product.values[i] - b.values[i]) / bound.values[i];
  };
  check_each(tabulate(b.values.size(), residual), Values(b.values.size()), tolerance<T>(2e-6));
}

/// Calls `visit.operator()<Op>()` for each mat_op_type.
void for_each_op(auto const& visit)
{
  visit.template operator()<vsip::mat_ntrans>();
  visit.template operator()<vsip::mat_trans>();
  visit.template operator()<vsip::mat_herm>();
  visit.template operator()<vsip::mat_conj>();
}

/// Checks `multiply.operator()<Op, Side>(m)` and `(m, product)` against products with `factor`.
template <typename T>
void check_products(Table const& factor, Striding layout, auto const& multiply)
{
  auto const check = [&]<vsip::mat_op_type Op, vsip::product_side_type Side>() {
    CAPTURE(Op, Side);
    auto const f = with_op(Op, factor);
    auto const m =
        Side == vsip::mat_lside ? random_table<T>(f.columns, 2) : random_table<T>(2, f.rows);
    auto const expected = Side == vsip::mat_lside ? f * m : m * f;
    auto const input = computed<T>(m, layout);
    auto const output = make_matrix<T>(expected.rows, expected.columns, layout);
    check_close<T>(table_of(multiply.template operator()<Op, Side>(input)), expected);
    CHECK(multiply.template operator()<Op, Side>(input, output));
    check_close<T>(table_of(output), expected);
  };
  for_each_op([&]<vsip::mat_op_type Op>() {
    check.template operator()<Op, vsip::mat_lside>();
    check.template operator()<Op, vsip::mat_rside>();
  });
}

} // namespace test
