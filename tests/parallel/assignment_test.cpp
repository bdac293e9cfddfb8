#include "parallel/maps.hpp"
#include "support/trace.hpp"

#include <vsip/selgen.hpp>

using namespace vsip;
using namespace test;

TEST_CASE("assignment between any two maps, of any subviews")
{
  Chooser choose;
  for (int trial = 0; trial != 200; ++trial)
  {
    CAPTURE(trial);
    Spread<3, int> to(7, 9, 8, choose.map(3));
    Spread<3, int, col3_type> from(9, 8, 11, choose.map(3));
    Tensor<int> to_twin(7, 9, 8);
    Tensor<int> from_twin(9, 8, 11);
    number(to, to_twin);
    number(from, from_twin, 1000);
    auto const a = choose.from(1, 7);
    auto const b = choose.from(1, 9);
    auto const c = choose.from(1, 8);
    Domain<3> const target{choose.domain(a, 7), choose.domain(b, 9), choose.domain(c, 8)};
    Domain<3> const source{choose.domain(b, 9), choose.domain(c, 8), choose.domain(a, 11)};
    auto const run = [&](auto& x, auto& y) {
      x(target) = y(source).template transpose<2, 0, 1>();
      x(a - 1, whole_domain, whole_domain).diag() = y(b - 1, whole_domain, c);
      x(whole_domain, 0, whole_domain) = x(whole_domain, 8, whole_domain);
    };
    run(to, from);
    run(to_twin, from_twin);
    check_own(to, to_twin);
  }
}

TEST_CASE("long vectors move between fine and coarse cycles")
{
  Chooser choose;
  for (int trial = 0; trial != 60; ++trial)
  {
    CAPTURE(trial);
    length_type const size = 3001;
    Spread<1, int> to(size, -1, choose.map(1, trial % 2 == 0 ? 4 : 150));
    Spread<1, int> from(size, choose.map(1, trial % 3 == 0 ? 5 : 700));
    Vector<int> twin(size, -1);
    from = ramp(0, 1, size);
    auto const length = trial % 4 == 0 ? size : choose.from(1, size / 2);
    auto const target = choose.domain(length, size);
    auto const source = choose.domain(length, size);
    to(target) = from(source);
    twin(target) = ramp(0, 1, size)(source);
    check_own(to, twin);
  }
}

TEST_CASE("rows travel as derived datatypes, from and to any place")
{
  clvsip::Scoped_backend const host(Backend::cpu);
  Chooser choose;
  std::uint64_t const built = impl::counters.datatypes_built;
  for (int trial = 0; trial != 40; ++trial)
  {
    CAPTURE(trial);
    Spread<3, Cdouble> to(4, 5, 400, Cdouble(-1), choose.map(3, trial % 2 == 0 ? 3 : 150));
    Spread<3, Cdouble> from(5, 4, 450, choose.map(3, trial % 3 == 0 ? 2 : 200));
    Tensor<Cdouble> to_twin(4, 5, 400, Cdouble(-1));
    Tensor<Cdouble> from_twin(5, 4, 450);
    set_values(from_twin, tabulate(from.size(), [](std::size_t i) { return double(i); }));
    from = from_twin;
    auto const a = choose.from(1, 4);
    auto const b = choose.from(1, 4);
    Domain<3> const target{choose.domain(a, 4), choose.domain(b, 5), {choose.from(0, 10), 1, 390}};
    Domain<3> const source{choose.domain(a, 5), choose.domain(b, 4), {choose.from(0, 60), 1, 390}};
    to(target) = from(source);
    to_twin(target) = from_twin(source);
    check_own(to, to_twin);
  }
  CHECK((total(impl::counters.datatypes_built - built) != 0) == (num_processors() > 1));
}

TEMPLATE_TEST_CASE("elements of any size travel at any stride, in messages of many fragments", "",
                   std::uint8_t, std::int16_t, Cdouble)
{
  using T = TestType;
  length_type const size = 300'007;
  Vector<T> values(size);
  set_values(values, tabulate(size, [](std::size_t i) { return double(i % 251); }));
  Spread<1, T> from(size, by_rows());
  from = values;
  for (stride_type const stride : {-3, -1, 2})
  {
    CAPTURE(stride);
    Domain<1> const some(stride < 0 ? size - 1 : 0, stride, size / std::abs(stride));
    Spread<1, T> to(some.size(), Map<Cyclic_dist>(Cyclic_dist(num_processors(), 5001)));
    to = from(some);
    CHECK(alltrue(Vector<T>(to) == values(some)));
    Spread<1, T> back(size, T(), by_rows());
    back(some) = to;
    CHECK(alltrue(Vector<T>(back)(some) == values(some)));
  }
}

TEST_CASE("a corner turn takes several rounds, sends each element once, and is planned once")
{
  clvsip::Scoped_backend const host(Backend::cpu);
  length_type const rows = 515;
  length_type const columns = 1031;
  Matrix<double> twin(rows, columns);
  for (index_type r = 0; r != rows; ++r)
    twin.row(r) = ramp(double(r * columns), 1., columns);
  Spread<2, double> from(rows, columns, by_rows());
  Spread<2, double> turned(rows, columns, by_columns());
  Spread<2, double, col2_type> transposed(rows, columns, by_columns());
  from = twin;
  turned = from;
  transposed = from;
  CHECK(alltrue(turned.local() == twin(global_domain(turned))));
  CHECK(alltrue(transposed.local() == twin(global_domain(turned))));

  auto const& counters = impl::counters;
  std::uint64_t const routes = counters.routes_planned;
  std::uint64_t const datatypes = counters.datatypes_built;
  std::uint64_t const sent = counters.bytes_sent;
  std::uint64_t const packed = counters.bytes_packed;
  turned = from;
  CHECK(counters.routes_planned == routes);
  CHECK((datatypes != 0) == (num_processors() > 1));
  CHECK(counters.datatypes_built == datatypes);
  CHECK(counters.bytes_packed == packed);
  CHECK(counters.bytes_sent - sent ==
        from.local().size(0) * (columns - turned.local().size(1)) * sizeof(double));
}

TEST_CASE("expressions over mixed maps, and get and put")
{
  Chooser choose(Chooser::Sets::full);
  for (int trial = 0; trial != 60; ++trial)
  {
    CAPTURE(trial);
    auto const shared = choose.map(2);
    Spread<2, float> a(5, 7, shared);
    Spread<2, float> b(5, 7, trial % 2 == 0 ? shared : choose.map(2));
    Spread<2, Cfloat> c(5, 7, choose.map(2));
    Spread<1, float> v(7, choose.map(1));
    Matrix<float> a_twin(5, 7);
    Matrix<float> b_twin(5, 7);
    Matrix<Cfloat> c_twin(5, 7);
    Vector<float> v_twin(7);
    number(a, a_twin);
    number(b, b_twin, -9);
    number(v, v_twin, 2);
    auto const run = [](auto& w, auto& x, auto& y, auto& z) {
      y = w * x - 2.F;
      y.imag() = vmmul<row>(z, w);
      y += x;
      y.put(4, 6, y.get(0, 1));
      w(2, 3) += x(4, 0);
    };
    run(a, b, c, v);
    run(a_twin, b_twin, c_twin, v_twin);
    check_own(a, a_twin);
    check_own(c, c_twin);
    check_each(values_of(c), values_of(c_twin));
    check_each(values_of(Matrix<float>(a + b)), values_of(a_twin + b_twin));
  }
}

TEST_CASE("operands that lie together are combined before they travel, and equal maps send nothing")
{
  Spread<2, float> const a(8, 8, 1.F, by_rows());
  Spread<2, float> const b(8, 8, 2.F, by_rows());
  Spread<2, float> sum(8, 8, by_rows());
  Spread<2, float> turned(8, 8, by_columns());
  auto const bytes_of = [](auto const& statement) {
    std::uint64_t const before = impl::counters.bytes_sent;
    statement();
    return impl::counters.bytes_sent - before;
  };
  CHECK(bytes_of([&] { sum = a + b; }) == 0);
  CHECK(bytes_of([&] { turned = a + b; }) == bytes_of([&] { turned = a; }));
  CHECK_THROWS_WITH(sum = a(Domain<2>(8, 7)), has_text("8 x 7"));
}
