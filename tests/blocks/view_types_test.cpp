// The typedefs, conversions and value types of views, used as existing programs use them.

#include "support/test.hpp"

#include <vsip/math.hpp>

using namespace vsip;
using namespace test;

namespace
{

struct Plot
{
  Plot(int range = 0, float power = 0) : range(range), power(power) {}
  Plot(Plot const& other) : range(other.range), power(other.power) {}
  Plot& operator=(Plot const&) = default;

  int range;
  float power;
};

template <template <typename, typename> class View, typename T, typename Block>
typename ViewConversion<View, T, Block>::view_type writable(View<T, Block> view)
{
  return typename ViewConversion<View, T, Block>::view_type(view.block());
}

template <typename Volume>
void mark_corners(Volume t)
{
  typename Volume::template subvector<0, 2>::type line = t(0, whole_domain, 0);
  typename Volume::template submatrix<1>::subset_type part = t(Domain<1>(2), 1, Domain<1>(1, 1, 1));
  typename Volume::template transpose_view<2, 1, 0>::const_type turned =
      t.template transpose<2, 1, 0>();
  line = 1;
  part = 2 * turned(0, 0, 0);
}

} // namespace

TEST_CASE("subviews have names")
{
  using Grid = Matrix<cscalar_f>;
  Grid m(2, 2, 0.F);
  Grid::row_type top = m.row(0);
  Grid::const_col_type const right = m.col(1);
  Grid::diag_type::imagview_type phases = m.diag(0).imag();
  Grid::const_transpose_type::const_realview_type const levels = m.transpose().real();
  Grid::const_subview_type const corner = m.get(Domain<2>(1, 1));
  top = 3;
  phases = 4;
  check_each(values_of(right), {3, {0, 4}});
  check_each(values_of(levels), {3, 0, 3, 0});
  check_each(values_of(corner), {Value(3, 4)});

  Tensor<int> const t(2, 2, 2, 0);
  mark_corners(t);
  check_each(values_of(t), {1, 0, 1, 2, 0, 0, 0, 2});
}

TEST_CASE("const views and const blocks alias")
{
  Vector<float> v(3, 1.F);
  Dense<1> const& values = v.block();
  const_Vector<float, Dense<1> const> const of_block(values), of_view(v);
  writable(const_Vector<float>(v)) = 2.F;
  CHECK(sumval(of_block + of_view.local()) == 12);
  CHECK(of_block(Domain<1>(2))(1) == 2);
}

TEST_CASE("views hold indices and structs")
{
  ON_EACH_BACKEND;
  length_type const n = 70'001;
  Vector<Index<3>> a(n, Index<3>(1, 2, 3)), b(n);
  b = a;
  b(Domain<1>(0, 2, 5)) = Index<3>();
  CHECK(sumval(a == b) == n - 5);

  Matrix<Plot> plots(2, 2, Plot(1, 2));
  plots(0, 1).range = 7;
  plots = plots.transpose();
  CHECK(plots.get(1, 0).range == 7);
  CHECK(plots.get(0, 1).range == 1);
}

TEMPLATE_TEST_CASE("integer views take every assignment", "", std::int8_t, std::uint16_t,
                   index_type)
{
  ON_EACH_BACKEND;
  Vector<TestType> v(257, 6), w(257, 3);
  ((((((v += w) *= 2) -= 2) /= w) |= 8) ^= w) &= 7;
  check_each(values_of(v), Values(257, 6));
}

TEST_CASE("bool views take the bitwise assignments")
{
  ON_EACH_BACKEND;
  Vector<bool> a(4, false), b(4, true);
  a(0) = a(1) = true;
  b(1) = b(3) = false;
  a ^= b;
  check_each(values_of(a), {0, 1, 1, 0});
}
