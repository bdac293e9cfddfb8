// A window keeps the plans of statements that repeat. One that differs in more than its parameters
// must not get them.

#include "support/test.hpp"

#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

namespace
{

/// Often enough for the launch to be kept, and then used.
void repeat(auto const& statement)
{
  for (int turn = 0; turn != 3; ++turn)
  {
    statement();
    clvsip::flush();
  }
}

} // namespace

TEST_CASE("a repeated statement runs each time, on the values of that time")
{
  Forced_backend const forced(Backend::opencl);
  Vector<float> x(100, 1.F);
  for (float const factor : {2.F, 3.F, 2.F})
    repeat([&] { x = factor * x; });
  CHECK(x.get(99) == 8 * 27 * 8);
  x.put(99, 1);
  repeat([&] { x = 2.F * x; });
  CHECK(x.get(99) == 8);
}

TEST_CASE("a statement that is nearly a repeat gives its own result")
{
  Forced_backend const forced(Backend::opencl);
  Matrix<float> const a(8, 16);
  Matrix<float> const b(8, 16, 3.F);
  Matrix<float> y(8, 16, 0.F);
  set_values(a, tabulate(128, [](double i) { return i; }));
  auto const columns = [](auto matrix, stride_type stride, length_type length) {
    return matrix(Domain<2>(8, Domain<1>(0, stride, length)));
  };

  repeat([&] { y = a * b - a; });
  CHECK(y.get(0, 5) == 10);
  repeat([&] { y = a * b - b; });
  CHECK(y.get(0, 5) == 12);

  for (stride_type const stride : {2, 3})
  {
    repeat([&] { columns(y, 1, 5) = columns(a, stride, 5); });
    CHECK(y.get(1, 4) == static_cast<float>(16 + 4 * stride));
  }

  repeat([&] { y(Domain<2>(4, 6)) = -b(Domain<2>(4, 6)); });
  CHECK(y.get(5, 0) == 80);
  repeat([&] { y(Domain<2>(6, 4)) = -b(Domain<2>(6, 4)); });
  CHECK(y.get(5, 0) == -3);
}

TEST_CASE("a repeated transform is told from one of another length or scale")
{
  Forced_backend const forced(Backend::opencl);
  Vector<Cfloat> const x(64, Cfloat(1));
  Vector<Cfloat> y(64);
  for (length_type const length : {64, 8})
    for (float const scale : {2.F, 3.F})
    {
      Fft<const_Vector, Cfloat, Cfloat, fft_fwd, by_reference> const fft(length, scale);
      repeat([&] { fft(x(Domain<1>(length)), y(Domain<1>(length))); });
      CHECK(y.get(0) == scale * static_cast<float>(length));
    }
}

TEST_CASE("a kept launch takes new scalars in each of its passes and kernels")
{
  Forced_backend const forced(Backend::opencl);
  auto const n = GENERATE(as<length_type>(), 64, 32768);
  CAPTURE(n);
  Vector<Cfloat> const x(n / 2, Cfloat(1));
  Vector<Cfloat> padded(n);
  Vector<Cfloat> y(n);
  Fft<const_Vector, Cfloat, Cfloat, fft_fwd, by_reference> const forward(n, 1);
  Fft<const_Vector, Cfloat, Cfloat, fft_inv, by_reference> const inverse(
      n, 1.F / static_cast<float>(n));
  for (float const s : {2.F, 3.F, 4.F, 5.F})
  {
    padded = Cfloat(s + 10);
    padded(Domain<1>(n / 2)) = s * x + (s + 20);
    forward(padded, y);
    y *= s + 30;
    inverse(y);
    y -= s + 40;
    check_each(values_of(y),
               tabulate(n,
                        [&](index_type i) {
                          return (i < n / 2 ? 2 * s + 20 : s + 10) * (s + 30) - (s + 40);
                        }),
               1e-5);
  }
}
