#include "support/test.hpp"

#include <vsip/random.hpp>

using namespace vsip;
using namespace test;

namespace
{

/// The generator as the standard words it, one step at a time.
struct Stepper
{
  std::uint32_t x;
  std::uint32_t prime = 3;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  std::uint32_t draw()
  {
    x = 1664525 * x + 1013904223;
    y = 69069 * y + prime;
    auto const u = x - y;
    if (y == z)
      z = ++y;
    return u;
  }

  template <typename Real>
  Real sum(int count)
  {
    Real total = 0;
    while (count-- != 0)
      total += static_cast<Real>(is_single<Real> ? (draw() >> 8 | 1) / 16777216.0
                                                 : (draw() + 0.5) / 4294967296.0);
    return total;
  }

  template <typename T>
  Values values(std::size_t count, bool normal)
  {
    using Real = impl::Real_of<T>;
    return tabulate(count, [&](std::size_t) {
      if (!impl::Complex<T>)
        return Value(normal ? 6 - sum<Real>(12) : sum<Real>(1));
      auto const s = sum<Real>(normal ? 3 : 1);
      auto const t = sum<Real>(normal ? 3 : 1);
      return normal ? Value(3 - (s + t), s - t) : Value(s, t);
    });
  }
};

} // namespace

TEST_CASE("seed 0 gives the standard's first values")
{
  Rand<double> random(0);
  CHECK(random.randu() == (1013835151 + 0.5) / 4294967296.0);
  CHECK(random.randu() == (720669087 + 0.5) / 4294967296.0);
}

TEMPLATE_TEST_CASE("scalars and views continue one sequence, bit for bit", "", float, double,
                   Cfloat, Cdouble)
{
  using T = TestType;
  ON_EACH_BACKEND;
  auto const n = GENERATE(as<length_type>(), 1, 15, 20'011);
  Rand<T> random(42);
  Stepper plain{42};
  check_each(values_of(random.randu(n)), plain.values<T>(n, false));
  check_each({random.randn()}, plain.values<T>(1, true));
  check_each(values_of(random.randn(n)), plain.values<T>(n, true));
  check_each({random.randu()}, plain.values<T>(1, false));
  check_each(values_of(random.randu(3, n)), plain.values<T>(3 * n, false));
  check_each(values_of(random.randn(n, 3)), plain.values<T>(3 * n, true));
}

TEST_CASE("values keep their order in any layout")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto m = make_matrix<float>(37, 131, layout);
  m = Rand<float>(7).randu(37, 131);
  check_each(values_of(m), Stepper{7}.values<float>(m.size(), false));
}

TEST_CASE("each processor has its own stream")
{
  ON_EACH_BACKEND;
  Stepper plain{5};
  for (std::uint32_t step = 0; step != 0xFFFFFFFF / 100'000 * 4; ++step)
    plain.draw();
  plain = {plain.x, 13}; // the fifth odd prime
  check_each(values_of(Rand<float>(5, 100'000, 5).randu(1000)), plain.values<float>(1000, false));
  CHECK_THROWS_WITH(Rand<float>(5, 4, 0), has_text("the id is 0 and numprocs is 4"));
}

TEST_CASE("the sequence does not repeat after 2^32 draws")
{
  ON_EACH_BACKEND;
  // Both generators are then back at their starts, and the second moves up by one.
  impl::Strided<1, double> const values({2000});
  impl::submit_random({9, 3}, (std::uint64_t{1} << 32) - 1000, impl::Deviate::uniform, {},
                      values.impl_region());
  check_each(values_of(impl::const_view_of(values).get(Domain<1>(1000, 1, 1000))),
             Stepper{9, 3, 2, 2}.values<double>(1000, false));
}

TEMPLATE_TEST_CASE("integers scale two draws to their range", "", std::uint8_t, int, std::int64_t)
{
  ON_EACH_BACKEND;
  constexpr length_type n = 3001;
  auto const draws = values_of(Rand<double>(7, true).randu(4 * n + 2));
  auto const fraction = [&](index_type i) {
    return draws[2 * i].real() + (draws[2 * i + 1].real() - 0.5) * 0x1p-32;
  };
  Rand<TestType> generator(7, true);
  constexpr int low = std::is_signed_v<TestType> ? -100 : 20;
  auto const expected = [&](index_type i) { return low + std::floor(236 * fraction(i)); };
  check_each(values_of(generator.integers(low, low + 236, n)), tabulate(n, expected));
  CHECK(generator.integers(low, low + 236) == expected(n));

  auto const any = generator.randu(n);
  constexpr int bits = 8 * sizeof(TestType);
  for (index_type i = 0; i != n; ++i)
    REQUIRE(std::make_unsigned_t<TestType>(any.get(i)) >> (bits - 8) ==
            std::floor(256 * fraction(n + 1 + i)));
}

TEST_CASE("integers are refused if there are none, or the type cannot hold them")
{
  Rand<std::uint8_t> generator(1, true);
  CHECK_THROWS_WITH(generator.integers(3, 3), "vsip::Rand: the integers from 3 up to 3 are none.");
  CHECK_THROWS_WITH(generator.integers(0, 257, 5), has_text("not all values of its type"));
  CHECK_THROWS_WITH(generator.integers(-1, 2, 5, 5), has_text("not all values of its type"));
}
