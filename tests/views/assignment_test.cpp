#include "support/test.hpp"

#include <vsip/math.hpp>
#include <vsip/selgen.hpp>

using namespace vsip;
using namespace test;

namespace
{

template <typename T, typename Block>
T first_of(const_Vector<T, Block> view)
{
  return view.get(0);
}

auto local_expression()
{
  Vector<float> const a(1000, 3.F);
  Vector<float> const b(1000, 4.F);
  return a * b / 2.F;
}

template <index_type... I>
auto sum_of_columns(Matrix<float> const& m, std::index_sequence<I...>)
{
  return (... + m(Domain<1>(I % 2, I % 3 + 1, 600), I));
}

} // namespace

TEST_CASE("a view of the same type aliases, and any other copies")
{
  Vector<float> a(3, 1.F);
  Vector<float> const alias = a;
  const_Vector<float> const read_only = a;
  Vector<float> const of_subview = a(Domain<1>(3));
  Vector<float> const of_read_only = read_only;
  Vector<double> const of_other_type = a;
  Vector<float> assigned(3);
  assigned = a;
  a = 2.F;
  CHECK(first_of(alias) == 2);
  CHECK(first_of(read_only) == 2);
  CHECK(first_of(of_subview) == 1);
  CHECK(first_of(of_read_only) == 1);
  CHECK(first_of(of_other_type) == 1);
  CHECK(first_of(assigned) == 1);
}

TEST_CASE("values move between any two layouts")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const depth = GENERATE(as<length_type>(), 1, 3, 301);
  auto const from = make_tensor<float>(5, 37, depth, layout);
  auto to = make_tensor<double>(5, 37, depth, GENERATE(Striding::dense, Striding::transposed));
  auto const values = randomise(from);
  to = from;
  check_each(values_of(to), values);
}

TEST_CASE("compound assignment")
{
  ON_EACH_BACKEND;
  Vector<int> v(1000, 12);
  Vector<int> const two(1000, 2);
  v += two;
  v -= 4;
  v *= two;
  v /= 3;
  v |= 9;
  v &= 13;
  v ^= two;
  check_each(values_of(v), Values(1000, 15));
}

TEST_CASE("the right side is read before the left is written")
{
  ON_EACH_BACKEND;
  auto const n = GENERATE(as<length_type>(), 3, 100);
  Matrix<int> a(n, n);
  set_values(a, tabulate(n * n, [](index_type i) { return static_cast<double>(i); }));
  a += a.transpose();
  check_each(values_of(a), tabulate(n * n, [&](index_type i) {
               auto const mirrored = i % n * n + i / n;
               return static_cast<double>(i + mirrored);
             }));

  auto const length = n * n * 10;
  Vector<float> v = ramp(0.F, 1.F, length);
  v(Domain<1>(1, 1, length - 1)) = v(Domain<1>(0, 1, length - 1));
  v = v(Domain<1>(length - 1, -1, length));
  check_each(values_of(v), tabulate(length, [&](index_type i) {
               return std::max(0.0, static_cast<double>(length - i) - 2);
             }));
}

TEST_CASE("an expression keeps its operands alive")
{
  ON_EACH_BACKEND;
  auto const expression = local_expression();
  auto const temporary = [] { return Vector<float>(1000, 4.F); };
  auto const of_temporaries = temporary() * temporary() / 2.F;
  Vector<float> const decoy(1000, -1.F);
  check_each(values_of(Vector<float>(expression)), Values(1000, 6));
  check_each(values_of(Vector<float>(of_temporaries)), Values(1000, 8));
}

TEST_CASE("a sum of a hundred strided views is split to fit a kernel")
{
  ON_EACH_BACKEND;
  Matrix<float> const m(1800, 100);
  randomise(m);
  Vector<float> const sum = sum_of_columns(m, std::make_index_sequence<100>());
  check_each(values_of(sum),
             tabulate(600,
                      [&](index_type i) {
                        double total = 0;
                        for (index_type j = 0; j != 100; ++j)
                          total += m.get(j % 2 + (j % 3 + 1) * i, j);
                        return total;
                      }),
             1e-5);
}

TEST_CASE("a long expression is small to copy, and serves like any other")
{
  ON_EACH_BACKEND;
  auto const make = [] {
    return sum_of_columns(Matrix<float>(1800, 100, 1.F), std::make_index_sequence<100>());
  };
  // The time to compile a sum depends on this.
  STATIC_REQUIRE(sizeof(decltype(make())) <= 2 * sizeof(Vector<float>::subview_type));
  auto const sum = make();
  CHECK(sum.get(599) == 100);
  check_each(values_of(Vector<float>(sum(Domain<1>(1, 2, 5)))), Values(5, 100));
}

TEST_CASE("empty views take part in statements")
{
  Matrix<float> none(0, 5);
  none = 2.F * none + 1.F;
  CHECK(sumval(none) == 0);
  CHECK(alltrue(none > 1));
}

TEST_CASE("a size mismatch names the call and the sizes")
{
  Matrix<float> a(2, 3);
  Matrix<float> const b(3, 2);
  CHECK_THROWS_WITH(a = b, "vsip::assignment: the sizes 2 x 3 and 3 x 2 differ.");
  CHECK_THROWS_WITH(a * b, "vsip::mul: the sizes 2 x 3 and 3 x 2 differ.");
  CHECK_THROWS_WITH(vmmul<row>(b.row(0), a), "vsip::vmmul<row>: the vector has 2 elements, but "
                                             "each row of the 2 x 3 matrix has 3.");
}
