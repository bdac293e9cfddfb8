// Operations that know nothing of processors.

#include "parallel/maps.hpp"

#include <clvsip/arrays.hpp>
#include <vsip/dda.hpp>
#include <vsip/selgen.hpp>
#include <vsip/signal.hpp>
#include <vsip/solvers.hpp>

#include <sstream>

using namespace vsip;
using namespace test;

namespace
{

/// Runs `statements` on three matrices with various maps, and on local twins.
void check_like_serial(auto const& statements)
{
  Chooser choose(Chooser::Sets::full);
  for (int trial = 0; trial != 12; ++trial)
  {
    CAPTURE(trial);
    Spread<2, double> a(6, 6, choose.map(2));
    Spread<2, double> b(6, 6, choose.map(2));
    Spread<2, double> result(6, 6, 0., choose.map(2));
    Matrix<double> a_twin(6, 6);
    Matrix<double> b_twin(6, 6);
    Matrix<double> expected(6, 6, 0.);
    randomise(a_twin);
    randomise(b_twin);
    a = a_twin;
    b = b_twin;
    statements(a, b, result);
    statements(a_twin, b_twin, expected);
    check_own(result, expected, 1e-9);
  }
}

} // namespace

TEST_CASE("products and running sums")
{
  check_like_serial([](auto& a, auto& b, auto& c) {
    cumsum<col>(a, c);
    gemp<mat_trans, mat_ntrans>(2., a, b, 3., c);
    c += outer(2., a.row(1), b.col(2));
    c.row(0) = prod(a, b.diag());
  });
}

TEST_CASE("solvers")
{
  check_like_serial([](auto& a, auto& b, auto& c) {
    a.diag() += 6.;
    lud<double, by_reference> lu(6);
    CHECK(lu.decompose(a));
    CHECK(lu.template solve<mat_ntrans>(b, c));
    c += llsqsol(a, b);
  });
}

TEST_CASE("filters and histograms")
{
  check_like_serial([](auto& a, auto& b, auto& c) {
    Fir<double> fir(a.row(0)(Domain<1>(3)), 6);
    fir(b.row(0), c.col(0));
    fir(b.row(1), c.col(1));
    Convolution<const_Vector, nonsym, support_same, double> convolve(a.col(1)(Domain<1>(3)), 6);
    convolve(b.col(2), c.col(2));
    c.col(3) = freqswap(a.row(4));
    c.col(4) = Histogram<const_Vector, double>(-1, 1, 6)(a.row(2));
    c.col(5) = clvsip::sum_along<0>(b);
  });
}

TEST_CASE("selection, direct access and printing")
{
  check_like_serial([](auto& a, auto& b, auto& c) {
    Vector<Index<2>> where(36);
    auto const found = where(Domain<1>(indexbool(a > 0., where)));
    scatter(gather(b, found), found, c);
    swap(a, c);
    c -= a;
    dda::Data<typename std::remove_cvref_t<decltype(c)>::block_type, dda::inout> data(c.block());
    data.ptr()[7] += data.ptr()[30];
  });

  Spread<1, int> v(5, by_rows());
  Vector<int> twin(5);
  number(v, twin);
  CHECK((std::ostringstream() << v).str() == (std::ostringstream() << twin).str());
}
