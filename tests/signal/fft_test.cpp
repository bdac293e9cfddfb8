#include "support/settings.hpp"
#include "support/test.hpp"

#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

TEMPLATE_TEST_CASE("every power of two is transformed along rows and along columns", "", Cfloat,
                   Cdouble)
{
  using T = TestType;
  ON_EACH_BACKEND;
  // On a device, one, two and three passes are enough to show the types and tables of double.
  auto const n = is_on_device() && !is_single<T> ? GENERATE(as<length_type>(), 8, 128, 4096)
                                                 : GENERATE(as<length_type>(), 1, 2, 4, 8, 16, 32,
                                                            64, 128, 256, 512, 1024, 2048, 4096);
  CAPTURE(n);
  // Not a whole number of work-groups.
  length_type const lines = n <= 64 ? 301 : 19;
  Meter const meter;

  auto const x = make_matrix<T>(lines, n);
  auto const y = make_matrix<T>(lines, n);
  auto const rows = randomise(x);
  Fftm<T, T, row, fft_fwd, by_reference>(Domain<2>(lines, n), 1)(x, y);
  CHECK(relative_error(values_of(y), dft(rows, {lines, n}, 1, -1)) < tolerance<T>(1e-6));

  auto const z = make_matrix<T>(n, lines);
  auto const columns = randomise(z);
  Fftm<T, T, col, fft_inv, by_reference>(Domain<2>(n, lines), 0.25)(z);
  CHECK(relative_error(values_of(z), scaled(dft(columns, {n, lines}, 0, +1), 0.25)) <
        tolerance<T>(1e-6));

  // One kernel each, with no copies or transposes, unless CLVSIP_LIMITS leaves too little room.
  if (lines * n * sizeof(T) <= impl::settings().limits.local_memory)
    CHECK(meter.read().kernel_launches == (backend == Backend::opencl ? 2 : 0));
}

TEST_CASE("a matrix is transformed between any two layouts")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const x = make_matrix<Cfloat>(21, 64, layout);
  auto const y = make_matrix<Cfloat>(21, 64, GENERATE(Striding::dense, Striding::transposed));
  auto const input = randomise(x);
  Fftm<Cfloat, Cfloat, row, fft_fwd, by_reference>(Domain<2>(21, 64), 1)(x, y);
  CHECK(relative_error(values_of(y), dft(input, {21, 64}, 1, -1)) < 1e-6);
}

TEST_CASE("a by-value result does not see later changes to its input")
{
  ON_EACH_BACKEND;
  Vector<Cfloat> x(1024);
  auto const input = randomise(x);
  auto const spectrum = Fft<const_Vector, Cfloat, Cfloat, fft_fwd>(1024, 1)(x);
  x = 0.F;
  CHECK(relative_error(values_of(spectrum), dft(input, {1024}, 0, -1)) < 1e-6);
}

TEST_CASE("a transform may write over a shifted copy of its input")
{
  ON_EACH_BACKEND;
  Matrix<Cfloat> m(41, 256);
  randomise(m);
  auto const from = m(Domain<2>(Domain<1>(0, 1, 40), 256));
  auto const to = m(Domain<2>(Domain<1>(1, 1, 40), 256));
  auto const input = values_of(from);
  Fftm<Cfloat, Cfloat, row, fft_fwd, by_reference>(Domain<2>(40, 256), 1)(from, to);
  CHECK(relative_error(values_of(to), dft(input, {40, 256}, 1, -1)) < 1e-6);
}

TEST_CASE("a transform reports its attributes")
{
  Fftm<Cfloat, Cfloat, col, fft_inv> const fft(Domain<2>(Domain<1>(3, 2, 8), 5), 0.5F);
  CHECK(fft.input_size() == Domain<2>(8, 5));
  CHECK(fft.output_size() == Domain<2>(8, 5));
  CHECK(fft.scale() == 0.5F);
  CHECK_FALSE(fft.forward());
}

TEST_CASE("a transform of the wrong size names both sizes")
{
  Fftm<Cfloat, Cfloat, row, fft_fwd, by_reference> const fft(Domain<2>(4, 8), 1);
  Matrix<Cfloat> const good(4, 8);
  Matrix<Cfloat> const bad(8, 4);
  CHECK_THROWS_WITH(fft(bad, good), "vsip::Fftm: the input has size 8 x 4, but this object's "
                                    "input_size() is 4 x 8.");
  CHECK_THROWS_WITH(fft(good, bad), has_text("the output has size 8 x 4"));
}
