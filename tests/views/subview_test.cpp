#include "support/test.hpp"

using namespace vsip;
using namespace test;

namespace
{

/// Each element is its coordinates, read as decimal digits.
template <typename View>
View numbered(View view)
{
  for_each_index(view, [&](auto... at) {
    index_type number = 0;
    ((number = 10 * number + at), ...);
    view.put(at..., static_cast<float>(number));
  });
  return view;
}

/// Reads the subview in an operation, then writes it and finds just those elements changed.
template <typename Parent, typename Subview>
void check_subview(Parent const& parent, Subview subview, Values const& expected)
{
  numbered(parent);
  check_each(values_of(subview), expected);
  check_each(values_of(impl::View_for<Subview::dim, float, Dense<Subview::dim>>(subview)),
             expected);

  auto changed = values_of(parent);
  for (auto& value : changed)
    if (std::ranges::find(expected, value) != expected.end())
      value = -1 - value.real();
  subview = -1.F - subview;
  check_each(values_of(parent), changed);
}

} // namespace

TEST_CASE("vector subviews")
{
  ON_EACH_BACKEND;
  Vector<float> v(9);
  check_subview(v, v(Domain<1>(1, 3, 3)), {1, 4, 7});
  check_subview(v, v(Domain<1>(8, -2, 4))(Domain<1>(3, -2, 2)), {2, 6});
  check_subview(v, v(Domain<1>(4, 0, 3)), {4, 4, 4});
  check_subview(v, v(Domain<1>(9, 1, 0)), {});
  CHECK(&v(whole_domain) == &v);
}

TEMPLATE_TEST_CASE("matrix subviews", "", row2_type, col2_type)
{
  ON_EACH_BACKEND;
  Matrix<float, Dense<2, float, TestType>> m(3, 4);
  check_subview(m, m.row(1), {10, 11, 12, 13});
  check_subview(m, m.col(2), {2, 12, 22});
  check_subview(m, m(2, whole_domain), {20, 21, 22, 23});
  check_subview(m, m(whole_domain, 0), {0, 10, 20});
  check_subview(m, m.diag(), {0, 11, 22});
  check_subview(m, m.diag(2), {2, 13});
  check_subview(m, m.diag(-1), {10, 21});
  check_subview(m, m(Domain<2>(Domain<1>(2, -2, 2), Domain<1>(1, 2, 2))), {21, 23, 1, 3});
  check_subview(m, m.transpose()(Domain<2>(2, 3)), {0, 10, 20, 1, 11, 21});
}

TEMPLATE_TEST_CASE("tensor subviews", "", row3_type, col3_type)
{
  ON_EACH_BACKEND;
  Tensor<float, Dense<3, float, TestType>> t(2, 3, 2);
  Domain<1> const back(1, -1, 2);
  check_subview(t, t(1, 2, whole_domain), {120, 121});
  check_subview(t, t(1, whole_domain, 0), {100, 110, 120});
  check_subview(t, t(whole_domain, 2, 1), {21, 121});
  check_subview(t, t(1, 2, back), {121, 120});
  check_subview(t, t(1, back, 0), {110, 100});
  check_subview(t, t(back, 2, 1), {121, 21});
  check_subview(t, t(1, whole_domain, whole_domain), {100, 101, 110, 111, 120, 121});
  check_subview(t, t(whole_domain, 1, whole_domain), {10, 11, 110, 111});
  check_subview(t, t(whole_domain, whole_domain, 1), {1, 11, 21, 101, 111, 121});
  check_subview(t, t(1, back, back), {111, 110, 101, 100});
  check_subview(t, t(back, 2, back), {121, 120, 21, 20});
  check_subview(t, t(back, back, 0), {110, 100, 10, 0});
  check_subview(t, t(Domain<3>(back, Domain<1>(0, 2, 2), 2)), {100, 101, 120, 121, 0, 1, 20, 21});
  check_subview(t, t.template transpose<1, 2, 0>(),
                {0, 100, 1, 101, 10, 110, 11, 111, 20, 120, 21, 121});
}

TEST_CASE("real and imaginary parts are subviews")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto m = make_matrix<Cfloat>(31, 37, layout);
  auto const z = randomise(m);
  m.real() = m.real() + m.imag();
  m.imag() *= 2.F;
  check_each(
      values_of(m),
      tabulate(z.size(),
               [&](index_type i) { return Value(z[i].real() + z[i].imag(), 2 * z[i].imag()); }),
      1e-7);
}

TEST_CASE("an expression has subviews")
{
  ON_EACH_BACKEND;
  auto const m = numbered(Matrix<float>(3, 4));
  check_each(values_of(Vector<float>((m + 100.F).transpose().row(2))), {102, 112, 122});
  check_each(values_of(Vector<float>(cmplx(m, -m).imag().diag(1))), {-1, -12, -23});
  CHECK((m * 2.F)(1, 2) == 24);
}

TEST_CASE("a bad subview names the values")
{
  Matrix<float> m(3, 4);
  CHECK_THROWS_WITH(m.row(3), "vsip::subview: index 3 is outside dimension 0, whose size is 3.");
  CHECK_THROWS_WITH(m.row(0)(Domain<1>(1, 2, 3)),
                    has_text("Domain<1>(1, 2, 3) leaves dimension 0, whose size is 4"));
  CHECK_THROWS_AS(m.row(0)(Domain<1>(1, -1, 3)), std::out_of_range);
  CHECK_THROWS_AS(m.row(0)(Domain<1>(0, stride_type{1} << 62, 5)), std::out_of_range);
  CHECK_THROWS_WITH(m(Domain<2>(3, 5)), has_text("dimension 1, whose size is 4"));
  CHECK_THROWS_WITH(m.diag(-3), has_text("a 3 x 4 matrix has no diagonal -3"));
  CHECK_THROWS_WITH(m.size(2), has_text("no dimension 2"));
  CHECK_THROWS_WITH(m.get(0, 4), has_text("index 4 is outside dimension 1"));
}
