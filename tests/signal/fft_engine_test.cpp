// CTest also runs this file with CLVSIP_FFT=clfft, and with the limits of a small device.

#include "signal/fft_checks.hpp"

#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

TEMPLATE_TEST_CASE("other lengths are transformed too", "", Cfloat, Cdouble)
{
  using T = TestType;
  ON_EACH_BACKEND;
  auto const n = GENERATE(as<length_type>(), 3, 149, 1001, 2048, 8192);
  CAPTURE(n);

  auto const x = make_matrix<T>(n, 3);
  auto const input = randomise(x);
  Matrix<T> const y = Fftm<T, T, col, fft_inv>(Domain<2>(n, 3), 2)(x);
  CHECK(relative_error(values_of(y), scaled(dft(input, {n, 3}, 0, +1), 2)) <
        tolerance<T>(n == 149 ? 3e-6 : 1e-6));
}

TEST_CASE("a vector is transformed by value, by reference and in place, in any layout")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const n = GENERATE(as<length_type>(), 60, 256);
  auto const x = make_vector<Cfloat>(n, layout);
  auto const y = make_vector<Cfloat>(n, layout);
  auto const input = randomise(x);
  auto const expected = dft(input, {n}, 0, -1);

  Fft<const_Vector, Cfloat, Cfloat, fft_fwd, by_value> const by_val(n, 1);
  Fft<Vector, Cfloat, Cfloat, fft_fwd, by_reference> const by_ref(n, 1);
  CHECK(relative_error(values_of(by_val(x)), expected) < 1e-6);
  CHECK(relative_error(values_of(by_ref(x, y)), expected) < 1e-6);
  check_each(values_of(x), input);
  by_ref(x);
  CHECK(relative_error(values_of(x), expected) < 1e-6);
}

TEST_CASE("a fused chain works at any length")
{
  ON_EACH_BACKEND;
  Vector<Cfloat> x(60);
  auto const input = randomise(x);
  Fft<const_Vector, Cfloat, Cfloat, fft_fwd> const fwd(60, 1);
  Fft<const_Vector, Cfloat, Cfloat, fft_inv> const inv(60, 1.F / 60);
  x = inv(Cfloat(0, 1) * fwd(x));
  CHECK(relative_error(values_of(x),
                       tabulate(60, [&](index_type i) { return Value(0, 1) * input[i]; })) < 1e-6);
}

TEST_CASE("the statements around a long real transform make each of their stores once")
{
  ON_EACH_BACKEND;
  length_type const n = 40'000;
  Vector<float> x(n);
  Vector<Cfloat> spectrum(n / 2 + 1);
  Vector<Cfloat> total(n / 2 + 1, 1.F);
  auto const input = randomise(x);
  auto const expected = lower_half(dft(input, {n}, 0, -1), {n}, 0);

  Fft<const_Vector, float, Cfloat, 0, by_reference>(n, 1)(x, spectrum);
  total += spectrum;
  CHECK(relative_error(values_of(total), tabulate(total.size(), [&](index_type k) {
                         return expected[k] + 1.0;
                       })) < 1e-6);

  total = 2.F * spectrum;
  Fft<const_Vector, Cfloat, float, 0, by_reference>(n, 0.5F / n)(total, x);
  CHECK(relative_error(values_of(x), input) < 1e-6);
  CHECK(relative_error(values_of(total), scaled(expected, 2)) < 1e-6);
}

TEST_CASE("real transforms take even, odd and prime lengths")
{
  ON_EACH_BACKEND;
  auto const n = GENERATE(as<length_type>(), 3, 14, 149, 1001, 8192);
  check_fftm<float, row>({3, n});
}

TEST_CASE("real transforms of other lengths take columns, doubles and several dimensions")
{
  ON_EACH_BACKEND;
  check_fftm<double, col>({6, 5}, Striding::strided);
  check_fft<const_Matrix, float, 0>({3, 6}, Striding::reversed);
}

TEST_CASE("real transforms of several dimensions take a long one")
{
  ON_EACH_BACKEND;
  check_fft<const_Matrix, float, 1>({20'000, 5});
  check_fft<const_Tensor, float, 0>({19'683, 2, 3}, Striding::reversed);
}

TEST_CASE("a real inverse of several dimensions may overwrite its own input")
{
  ON_EACH_BACKEND;
  Domain<2> const domain(20'000, 5);
  Matrix<Cfloat> shared(20'000, 5);
  Matrix<float> const x(20'000, 5);
  auto const input = randomise(x);
  auto const spectrum = shared(Domain<2>(20'000, 3));
  Fft<const_Matrix, float, Cfloat, 1, by_reference>(domain, 1)(x, spectrum);
  Fft<const_Matrix, Cfloat, float, 1, by_reference>(domain, 1e-5F)(spectrum, shared.real());
  CHECK(relative_error(values_of(shared.real()), input) < 1e-6);
}

TEST_CASE("a real transform that halves a dimension of size 1 keeps the real parts")
{
  ON_EACH_BACKEND;
  Matrix<Cfloat> const spectrum(14, 1);
  auto const whole = dft(randomise(spectrum), {14}, 0, +1);
  check_each(values_of(Fft<const_Matrix, Cfloat, float, 1>({14, 1}, 2)(spectrum)),
             tabulate(14, [&](index_type i) { return 2 * whole[i].real(); }), 1e-5);
}

TEST_CASE("an inverse real transform ignores the imaginary parts that must be zero")
{
  ON_EACH_BACKEND;
  Matrix<Cfloat> spectrum(3, 8, Cfloat(0));
  for (index_type i = 0; i != 3; ++i)
  {
    spectrum(i, 0) = Cfloat(1, 5);
    spectrum(i, 7) = Cfloat(2, 7);
  }
  check_each(values_of(Fftm<Cfloat, float, row, fft_inv>({3, 14}, 1)(spectrum)),
             tabulate(42, [](index_type i) { return i % 2 ? -1.0 : 3.0; }), 1e-6);
}
