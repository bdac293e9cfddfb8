#include <vsip/complex.hpp>

#include "support/test.hpp"

#include <sstream>

using namespace vsip;
using namespace test;

namespace
{

template <typename Complex_view, typename Real_view>
void check_conversions(Complex_view z, Real_view rho, Real_view theta)
{
  auto const limit = tolerance<typename Real_view::value_type>(1e-6);
  auto const input = randomise(z);
  auto const radii = tabulate(z.size(), [&](auto i) { return std::abs(input[i]); });
  recttopolar(z, rho, theta);
  check_each(values_of(rho), radii, limit);
  check_each(values_of(theta), tabulate(z.size(), [&](auto i) { return std::arg(input[i]); }),
             limit);
  z = polartorect(-rho, theta);
  check_each(values_of(z), scaled(input, -1), limit);
  z = polartorect(rho);
  check_each(values_of(z), radii, limit);
}

} // namespace

TEST_CASE("vectors are converted to polar form and back")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT_ON_THE_HOST;
  auto const n = GENERATE(as<length_type>(), 1, 9, 13, 10'007);
  check_conversions(make_vector<Cfloat>(n, layout), make_vector<float>(n, layout),
                    make_vector<float>(n, layout));
}

TEST_CASE("matrices are converted to polar form and back")
{
  ON_EACH_BACKEND;
  check_conversions(make_matrix<Cdouble>(5, 7, Striding::transposed), make_matrix<double>(5, 7),
                    make_matrix<double>(5, 7));
}

TEST_CASE("polar form may replace the parts that it came from")
{
  ON_EACH_BACKEND;
  Vector<Cfloat> z(9, Cfloat(3, 4));
  recttopolar(z, z.real(), z.imag());
  check_each(values_of(z), Values(9, {5, std::atan2(4, 3)}), 1e-6);
  CHECK_THROWS_WITH(recttopolar(z, z.real(), Vector<float>(8)),
                    "vsip::recttopolar: the sizes 9 and 8 differ.");
}

TEST_CASE("scalars are converted to polar form and back")
{
  float rho = 0;
  float theta = 0;
  recttopolar(Cfloat(-3, 4), rho, theta);
  check_each({rho, theta}, {5, std::atan2(4, -3)}, 1e-6);
  check_each({polartorect(rho, theta), polartorect(-2.0)}, {{-3, 4}, -2}, 1e-6);
}

#define CHECK_IS_STANDARD(name)                                                                    \
  CHECK(vsip::name(z) == std::name(z));                                                            \
  CHECK(name(z) == std::name(z))

TEST_CASE("the functions of <complex> are in vsip, and unambiguous beside std")
{
  using namespace std;
  vsip::complex<float> const z = polar(0.5F, 1.F);
  CHECK_IS_STANDARD(real);
  CHECK_IS_STANDARD(imag);
  CHECK_IS_STANDARD(abs);
  CHECK_IS_STANDARD(arg);
  CHECK_IS_STANDARD(norm);
  CHECK_IS_STANDARD(conj);
  CHECK_IS_STANDARD(proj);
  CHECK_IS_STANDARD(exp);
  CHECK_IS_STANDARD(log);
  CHECK_IS_STANDARD(log10);
  CHECK_IS_STANDARD(sqrt);
  CHECK_IS_STANDARD(sin);
  CHECK_IS_STANDARD(cos);
  CHECK_IS_STANDARD(tan);
  CHECK_IS_STANDARD(asin);
  CHECK_IS_STANDARD(acos);
  CHECK_IS_STANDARD(atan);
  CHECK_IS_STANDARD(sinh);
  CHECK_IS_STANDARD(cosh);
  CHECK_IS_STANDARD(tanh);
  CHECK_IS_STANDARD(asinh);
  CHECK_IS_STANDARD(acosh);
  CHECK_IS_STANDARD(atanh);
  CHECK(pow(z, z) == vsip::pow(z, z));
}

TEST_CASE("so are its operators")
{
  Cfloat const z(1, 2);
  CHECK(vsip::operator+(z, 1.F) == Cfloat(2, 2));
  CHECK(vsip::operator-(z) == Cfloat(-1, -2));
  CHECK(vsip::operator*(2.F, z) == Cfloat(2, 4));
  CHECK(vsip::operator/(z, z) == 1.F);
  CHECK((vsip::operator==(z, z) && !vsip::operator==(1.F, z) && !vsip::operator==(z, 1.F)));
  CHECK((!vsip::operator!=(z, z) && vsip::operator!=(1.F, z) && vsip::operator!=(z, 1.F)));
  std::stringstream text;
  Cfloat read;
  vsip::operator<<(text, z);
  vsip::operator>>(text, read);
  CHECK(read == z);
}
