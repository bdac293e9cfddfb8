// CTest also runs this file with CLVSIP_FFT=clfft, which fuses nothing.

#include "signal/fft_checks.hpp"

#include <cstdlib>

using namespace vsip;
using namespace test;

namespace
{

constexpr length_type rows = 5;
constexpr length_type samples = 100;

/// Short rows, and a matrix of longer ones with old values in it.
struct Frame
{
  length_type n;
  Matrix<Cfloat> x{rows, samples};
  Matrix<Cfloat> padded{rows, n};
  Matrix<Cfloat> y{rows, n};
  Values input = randomise(x);
  Values old = randomise(padded);
  Domain<2> head{rows, samples};
  Domain<2> tail{rows, Domain<1>(samples, 1, n - samples)};
  Fftm<Cfloat, Cfloat, row, fft_fwd, by_reference> fwd{{rows, n}, 1};

  /// Twice the input, and then `rest`.
  Values doubled_before(Values const& rest) const
  {
    return tabulate(rows * n, [&](index_type i) {
      return i % n < samples ? 2.0 * input[i / n * samples + i % n] : rest[i];
    });
  }

  Values zero_padded() const { return doubled_before(Values(rows * n)); }

  void check_transform_of(Values const& expected) const
  {
    CHECK(relative_error(values_of(y), dft(expected, {rows, n}, 1, -1)) < 1e-6);
    check_each(values_of(padded), expected);
  }
};

void check_launches(Meter const& meter, Backend backend, std::uint64_t expected)
{
  if (!std::getenv("CLVSIP_FFT"))
    CHECK(meter.read().kernel_launches == (backend == Backend::opencl ? expected : 0));
}

} // namespace

TEST_CASE("each way of padding with zeros joins the transform")
{
  ON_EACH_BACKEND;
  // Twice the samples makes the head and the tail alike in shape.
  Frame f{2 * samples};
  auto const way = GENERATE(0, 1, 2);
  CAPTURE(way);
  Meter const meter;
  if (way == 0)
    f.padded = 0.F;
  if (way == 1)
    f.padded(f.tail) = 0.F;
  f.padded(f.head) = 2.F * f.x;
  if (way == 2)
    f.padded(f.tail) = 0.F;
  f.fwd(f.padded, f.y);
  check_launches(meter, backend, 1);
  f.check_transform_of(f.zero_padded());
}

TEST_CASE("padding that was there before is read, at any length")
{
  ON_EACH_BACKEND;
  auto const [n, kernels] = GENERATE(std::pair(200, 1), std::pair(149, 1), std::pair(32768, 2));
  Frame f{static_cast<length_type>(n)};
  Meter const meter;
  f.padded(f.head) = 2.F * f.x;
  f.fwd(f.padded, f.y);
  check_launches(meter, backend, kernels);
  f.check_transform_of(f.doubled_before(f.old));
}

TEST_CASE("padded pulse compression in place is one kernel")
{
  ON_EACH_BACKEND;
  Frame f{256};
  Vector<Cfloat> const h(256, 1.F / 256);
  Fftm<Cfloat, Cfloat, row, fft_inv, by_reference> const inv({rows, 256}, 1);
  Meter const meter;
  f.padded = 0.F;
  f.padded(f.head) = 2.F * f.x;
  f.fwd(f.padded);
  f.padded = vmmul<row>(h, f.padded);
  inv(f.padded);
  check_launches(meter, backend, 1);
  CHECK(relative_error(values_of(f.padded), f.zero_padded()) < 1e-6);
}

TEST_CASE("real columns are padded too")
{
  ON_EACH_BACKEND;
  Matrix<float> const x(10, rows);
  Matrix<float> padded(32, rows, poison<float>());
  auto expected = randomise(x);
  expected.resize(32 * rows, 3);
  Fftm<float, Cfloat, col, fft_fwd> const fwd({32, rows}, 1);
  Meter const meter;
  padded = 3.F;
  padded(Domain<2>(10, rows)) = x;
  auto const y = fwd(padded);
  check_launches(meter, backend, 1);
  CHECK(relative_error(values_of(y), lower_half(dft(expected, {32, rows}, 0, -1), {32, rows}, 0)) <
        1e-6);
}

TEST_CASE("statements that only look like padding keep their order")
{
  ON_EACH_BACKEND;
  Frame f{2 * samples};
  auto expected = f.doubled_before(f.old);
  auto const set_columns = [&](index_type first, index_type end, auto const& value) {
    for (index_type i = 0; i != expected.size(); ++i)
      if (i % f.n >= first && i % f.n < end)
        expected[i] = value(i);
  };
  auto const zero = [](index_type) { return 0.0; };

  SECTION("the head is read from the fill")
  {
    f.padded = 1.F;
    f.padded(f.head) += 2.F * f.x;
    expected = f.zero_padded();
    set_columns(0, f.n, [&](index_type i) { return Value(Cfloat(expected[i]) + 1.F); });
  }
  SECTION("the head is read from the tail, which is then cleared")
  {
    f.padded(f.head) = f.padded(f.tail);
    f.padded(f.tail) = 0.F;
    set_columns(0, samples, [&](index_type i) { return f.old[i + samples]; });
    set_columns(samples, f.n, zero);
  }
  SECTION("the fill overlaps the head")
  {
    f.padded(f.head) = 2.F * f.x;
    f.padded(Domain<2>(rows, Domain<1>(samples - 1, 1, samples + 1))) = 0.F;
    set_columns(samples - 1, f.n, zero);
  }
  SECTION("the fill leaves part of the tail")
  {
    f.padded(Domain<2>(rows, samples + 7)) = 0.F;
    f.padded(f.head) = 2.F * f.x;
    set_columns(samples, samples + 7, zero);
  }
  SECTION("the samples go to the tail")
  {
    f.padded = 0.F;
    f.padded(f.tail) = 2.F * f.x;
    set_columns(samples, f.n, [&](index_type i) { return expected[i - samples]; });
    set_columns(0, samples, zero);
  }
  f.fwd(f.padded, f.y);
  f.check_transform_of(expected);
}
