// Real transforms, and transforms of several dimensions, at the lengths with generated kernels.

#include "signal/fft_checks.hpp"

using namespace vsip;
using namespace test;

TEST_CASE("a real vector is transformed at the shortest and longest lengths")
{
  ON_EACH_BACKEND;
  check_fft<const_Vector, float>(GENERATE(as<length_type>(), 1, 2, 4096));
  check_fft<const_Vector, double>(64);
}

TEST_CASE("real rows and columns are transformed in any layout")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  check_fftm<float, row>({7, 8}, layout);
  check_fftm<float, col>({8, 37}, layout);
}

TEST_CASE("a matrix is transformed in both dimensions, with either one halved")
{
  ON_EACH_BACKEND;
  auto const layout = GENERATE(Striding::dense, Striding::transposed);
  check_fft<const_Matrix, Cfloat>({8, 8}, layout);
  check_fft<const_Matrix, float, 0>({8, 8}, layout);
  check_fft<const_Matrix, float, 1>({8, 8}, layout);
}

TEST_CASE("a tensor is transformed in all dimensions, with any one halved")
{
  ON_EACH_BACKEND;
  check_fft<const_Tensor, Cfloat>({4, 8, 4});
  check_fft<const_Tensor, float, 0>({4, 8, 4});
  check_fft<const_Tensor, float, 1>({4, 8, 4});
  check_fft<const_Tensor, float, 2>({4, 8, 4});
}

TEMPLATE_TEST_CASE("the host takes any mix of lengths in any layout", "", float, double)
{
  using T = TestType;
  Forced_backend const forced(Backend::cpu);
  IN_EACH_LAYOUT;
  auto const m = GENERATE(as<length_type>(), 1, 2, 7, 12);
  auto const n = GENERATE(as<length_type>(), 1, 2, 9);
  check_fft<Vector, T>(m * n, layout);
  check_fftm<T, row>({m, n}, layout);
  check_fftm<T, col>({m, n}, layout);
  check_fft<Matrix, complex<T>>({m, n}, layout);
  check_fft<Matrix, T, 0>({m, n}, layout);
  check_fft<Matrix, T, 1>({m, n}, layout);
  check_fft<Tensor, complex<T>>({m, n, 5}, layout);
  check_fft<Tensor, T, 0>({m, n, 5}, layout);
  check_fft<Tensor, T, 1>({5, m, n}, layout);
  check_fft<Tensor, T, 2>({n, 5, m}, layout);
}

TEST_CASE("real transforms of rows need no padding, and touch nothing around their views")
{
  ON_EACH_BACKEND;
  Matrix<float> signal(5, 8, 9.F);
  Matrix<Cfloat> spectrum(5, 5, Cfloat(9));
  auto const x = signal(Domain<1>(1, 1, 3), whole_domain);
  auto const y = spectrum(Domain<1>(1, 1, 3), whole_domain);
  auto const input = randomise(x);
  auto const before = values_of(signal);

  Fftm<float, Cfloat, row, fft_fwd, by_reference>({3, 8}, 1)(x, y);
  auto expected = lower_half(dft(input, {3, 8}, 1, -1), {3, 8}, 1);
  expected.insert(expected.begin(), 5, 9);
  expected.insert(expected.end(), 5, 9);
  check_each(values_of(spectrum), expected, 1e-6);
  Fftm<Cfloat, float, row, fft_inv, by_reference>({3, 8}, 0.125F)(y, x);
  check_each(values_of(signal), before, 1e-6);
}

TEST_CASE("real transforms by value join the statements around them")
{
  ON_EACH_BACKEND;
  Fft<const_Vector, float, cscalar_f, 0, by_value> forward(Domain<1>(64), 1.F);
  Fft<const_Vector, cscalar_f, float, 0, by_value> inverse(Domain<1>(64), 1.F / 64);
  Vector<float> x(64);
  auto const input = randomise(x);
  x = inverse(2.F * forward(x + x)) - x;
  CHECK(relative_error(values_of(x), scaled(input, 3)) < 1e-6);
}

TEST_CASE("a real transform reports the size of each side, and can be assigned")
{
  Fftm<cscalar_f, float, col, fft_inv> fft(Domain<2>(8, 3), 1);
  CHECK(fft.input_size() == Domain<2>(5, 3));
  CHECK(fft.output_size() == Domain<2>(8, 3));
  CHECK_FALSE(fft.forward());
  CHECK_THROWS_WITH(fft(Matrix<Cfloat>(8, 3)), has_text("input_size() is 5 x 3"));

  fft = decltype(fft)(Domain<2>(2, 1), 3);
  CHECK(fft.scale() == 3);
  check_each(values_of(fft(Matrix<Cfloat>(2, 1, Cfloat(1)))), {6, 0});
}
