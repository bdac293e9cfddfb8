// Samples of 8 and 16 bits must not wrap.

#include "math/elementwise.hpp"

#include <clvsip/arrays.hpp>
#include <vsip/selgen.hpp>
#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

namespace
{

using Iq = complex<std::int16_t>;

template <typename T>
bool holds(impl::View auto const& view)
{
  return std::is_same_v<typename std::remove_cvref_t<decltype(view)>::value_type, T>;
}

} // namespace

TEST_CASE("narrow integers are promoted")
{
  ON_EACH_BACKEND;
  CHECK_BINARY(std::uint8_t, std::uint8_t, add, a + b, 0, 255);
  CHECK_BINARY(std::uint8_t, std::uint8_t, sub, a - b, 0, 255);
  CHECK_BINARY(std::uint8_t, std::uint8_t, div, b == 0 ? 0 : std::trunc(a / b), 0, 255);
  CHECK_BINARY(std::int16_t, std::int16_t, mul, a* b, -32768, 32767);
  CHECK_BINARY(std::uint16_t, std::uint16_t, mul, a* b, 0, 65535);
  CHECK_BINARY(Iq, Iq, mul, a * b, -32768, 32767);

  Vector<std::int16_t> const least(100, -32768);
  check_each(values_of(Vector<int>(mag(least) + -least)), Values(100, 65536));
  check_each(values_of(Vector<cscalar_i>(conj(cmplx(least, least)))), Values(100, {-32768, 32768}));
}

TEST_CASE("functions that cannot wrap keep the narrow type")
{
  Vector<std::int16_t> const x(3, 1);
  CHECK(holds<int>(x + x));
  CHECK(holds<std::int16_t>(max(x, x)));
  CHECK(holds<std::int16_t>(ite(x > 0, x, ~x)));
  CHECK(holds<std::int16_t>(real(cmplx(x, x))));
  CHECK(holds<std::int16_t>(ramp<std::int16_t>(0, 1, 3)));
  STATIC_REQUIRE(std::is_same_v<decltype(meanval(x)), std::int16_t>);
  STATIC_REQUIRE(std::is_same_v<decltype(sumval(Vector<int>(3))), int>);
}

TEST_CASE("assignment to a narrow view converts as in C++")
{
  ON_EACH_BACKEND;
  Vector<std::uint8_t> x(100, 200);
  x += x;
  check_each(values_of(x), Values(100, 144));
}

TEST_CASE("squares, sums and dot products hold full-scale samples")
{
  ON_EACH_BACKEND;
  length_type const n = GENERATE(5, 70'000);
  auto const count = static_cast<std::int64_t>(n);
  constexpr std::int64_t full = 32768;
  Vector<Iq> const z(n, Iq(-32768, -32768));
  Vector<std::uint16_t> const high(n, 65535);
  Vector<std::int16_t> const low(n, -32768);

  CHECK(Vector<float>(magsq(z)).get(n - 1) == 0x1p31F);
  CHECK(Vector<Cdouble>(sq(z)).get(n - 1) == Cdouble(0, 0x1p31));
  CHECK(sumval(high) == count * 65535);
  CHECK(sumval(z) == Cdouble(-1, -1) * static_cast<double>(count * full));
  CHECK(sumsqval(high) == count * 65535 * 65535);
  CHECK(meansqval(z) == 2 * full * full);
  CHECK(meanval(z) == Iq(-32768, -32768));
  CHECK(dot(low, low) == count * full * full);
  CHECK(cvjdot(z, z) == static_cast<double>(2 * count * full * full));

  // So do those of the int values that arithmetic makes of them.
  CHECK(sumval(low * low) == count * full * full);
  CHECK(sumsqval(high - low) == count * 98303 * 98303);
  CHECK(meansqval(z + z) == 8 * full * full);

  z.put(1, Iq(256, 0));
  z.put(3, Iq(181, 0));
  Index<1> at;
  CHECK(maxmgsqval(z, at) == 2 * full * full);
  CHECK(minmgsqval(z, at) == 181L * 181);
  CHECK(at[0] == 3);
}

TEST_CASE("so do matrix products and sums along an axis")
{
  ON_EACH_BACKEND;
  length_type const n = 70'000;
  Matrix<std::int16_t> const x(2, n, -32768);
  check_each(values_of(prodt(x, x)), Values(4, 0x1p30 * n));
  check_each(values_of(prod(x, x.row(0))), Values(2, 0x1p30 * n));
  check_each(values_of(clvsip::sum_along<1>(x)), Values(2, -32768. * n));
  check_each(values_of(clvsip::sliding_sum(x, n - 1)), Values(4, -32768. * (n - 1)));
}

TEST_CASE("a histogram of narrow values takes their promoted sums")
{
  ON_EACH_BACKEND;
  Vector<std::uint8_t> const x(100, 200);
  Histogram<const_Vector, std::uint8_t> histogram(0, 250, 4);
  check_each(values_of(histogram(x + x)), {0, 0, 0, 100});
}

TEMPLATE_TEST_CASE("unsigned complex samples cross the bus as they are", "", std::uint8_t,
                   std::uint16_t)
{
  ON_EACH_BACKEND;
  constexpr length_type n = 3001;
  constexpr double top = std::numeric_limits<TestType>::max();
  Vector<complex<TestType>> const raw(n);
  auto const values = randomise(raw, 0, top);
  Vector<Cfloat> centred(n);
  Meter const meter;
  centred = raw - Cfloat(top / 2, top / 2);
  CHECK(meter.read().bytes_to_device == copied(2 * sizeof(TestType) * n));
  check_each(values_of(centred),
             tabulate(n, [&](index_type i) { return values[i] - Value(top, top) / 2.0; }));
  check_each(values_of(Vector<Cdouble>(raw * conj(raw))),
             tabulate(n, [&](index_type i) { return std::norm(values[i]); }));
  check_each(values_of(Vector<double>(magsq(raw))),
             tabulate(n, [&](index_type i) { return std::norm(values[i]); }));
}
