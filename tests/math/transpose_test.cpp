// Maps whose operands lie across each other. Every value differs, and every result is exact.

#include "support/test.hpp"

#include <vsip/math.hpp>

using namespace vsip;
using namespace test;

namespace
{

/// Gives each element its row-major position, plus `first`, and returns the view.
template <typename View>
View numbered(View view, double first = 0)
{
  set_values(view, tabulate(view.size(), [&](std::size_t n) {
               return Value(first + static_cast<double>(n), -static_cast<double>(n));
             }));
  return view;
}

/// `element` at each index of the view.
Values expected_for(auto const& view, auto const& element)
{
  Values values;
  for_each_index(view, [&](auto... at) { values.push_back(to_value(element(at...))); });
  return values;
}

} // namespace

TEMPLATE_TEST_CASE("a matrix of any size is transposed", "", float, Cdouble, short)
{
  using T = TestType;
  ON_EACH_BACKEND;
  using Size = std::pair<length_type, length_type>;
  auto const [rows, columns] = GENERATE(Size{128, 64}, Size{67, 131}, Size{35, 577}, Size{3, 1031});
  CAPTURE(rows, columns);
  auto const x = numbered(Matrix<T>(columns, rows));
  Matrix<T> y(rows, columns, poison<T>());
  y = x.transpose();
  check_each(values_of(y), expected_for(y, [&](auto i, auto j) { return x.get(j, i); }), 0);
}

TEST_CASE("a transpose into a submatrix of any alignment leaves the rest alone")
{
  ON_EACH_BACKEND;
  auto const left = GENERATE(as<length_type>(), 0, 7);
  auto const pitch = GENERATE(as<length_type>(), 656, 659);
  auto const length = GENERATE(as<length_type>(), 633, 640);
  CAPTURE(left, pitch, length);
  auto const x = numbered(Matrix<float>(length, 37));
  Matrix<float> y(39, pitch, -1.F);
  y(Domain<2>(Domain<1>(1, 1, 37), Domain<1>(left, 1, length))) = x.transpose();
  check_each(values_of(y),
             expected_for(y,
                          [&](auto i, auto j) {
                            return i >= 1 && i < 38 && j >= left && j < left + length
                                       ? x.get(j - left, i - 1)
                                       : -1;
                          }),
             0);
}

TEST_CASE("transposed operands of several types mix with straight ones, in place")
{
  ON_EACH_BACKEND;
  auto const layout = GENERATE(Striding::dense, Striding::strided, Striding::reversed);
  CAPTURE(layout);
  auto const a = numbered(make_matrix<Cfloat>(601, 45, layout), 1);
  auto const b = numbered(make_matrix<short>(601, 45, layout), 2);
  auto y = numbered(make_matrix<Cfloat>(45, 601, layout), 3);
  auto const expected = expected_for(y, [&](auto i, auto j) {
    return a.get(j, i) + 2.F * y.get(i, j) - static_cast<float>(b.get(j, i));
  });
  y = a.transpose() + 2.F * y - b.transpose();
  check_each(values_of(y), expected, 0);
}

TEST_CASE("a square matrix takes its own transpose")
{
  ON_EACH_BACKEND;
  auto m = numbered(Matrix<float>(131, 131));
  auto const expected = expected_for(m, [&](auto i, auto j) { return m.get(j, i); });
  m = m.transpose();
  check_each(values_of(m), expected, 0);
}

TEST_CASE("a tensor's dimensions are permuted")
{
  ON_EACH_BACKEND;
  auto const depth = GENERATE(as<length_type>(), 37, 521);
  auto const reversed = numbered(Tensor<float>(depth, 17, 19));
  auto const swapped = numbered(Tensor<float>(19, depth, 17), 5);
  Tensor<float> y(19, 17, depth, poison<float>());

  y = reversed.transpose<2, 1, 0>();
  check_each(values_of(y),
             expected_for(y, [&](auto i, auto j, auto k) { return reversed.get(k, j, i); }), 0);
  // Each operand runs along another dimension.
  y = swapped.transpose<0, 2, 1>() + reversed.transpose<2, 1, 0>();
  check_each(values_of(y),
             expected_for(y, [&](auto i, auto j,
                                 auto k) { return swapped.get(i, k, j) + reversed.get(k, j, i); }),
             0);
}
