// Large 2-D kernels go by FFT. The reference is the direct sum in double, which
// convolution_test.cpp holds to the definition.

#include "support/test.hpp"

#include <clvsip/image.hpp>
#include <vsip/math.hpp>
#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

namespace
{

template <typename T>
using Wide = impl::Like<T, double>;

template <typename T>
Matrix<T> noise(length_type rows, length_type columns, double low = -1)
{
  Matrix<T> matrix(rows, columns);
  randomise(matrix, low, 1);
  return matrix;
}

Domain<2> extent_of(auto const& view) { return {view.size(0), view.size(1)}; }

template <typename T>
Matrix<T> output_of(auto const& object)
{
  return Matrix<T>(object.output_size()[0].size(), object.output_size()[1].size(), poison<T>());
}

template <typename T>
Matrix<Wide<T>> widened(Matrix<T> const& view)
{
  return Matrix<Wide<T>>(view.size(0), view.size(1)) = view;
}

template <support_region_type Support, alg_hint_type Hint = alg_time, typename T>
Values convolved(Matrix<T> const& h, Matrix<T> const& x, length_type decimation = 1)
{
  Convolution<const_Matrix, nonsym, Support, T, 0, Hint> const convolution(h, extent_of(x),
                                                                           decimation);
  return values_of(convolution(x, output_of<T>(convolution)));
}

template <support_region_type Support, typename T>
Values summed(Matrix<T> const& h, Matrix<T> const& x, length_type decimation = 1)
{
  clvsip::Scoped_backend const scope(Backend::cpu);
  return convolved<Support, alg_noise>(widened(h), widened(x), decimation);
}

/// The choice of method does not depend on the backend, and only a device counts its kernels.
void check_transforms_ran(Meter const& meter)
{
  if (is_on_device())
    CHECK(meter.read().kernel_launches > 8);
}

template <support_region_type Support, typename T>
void check_convolution(Matrix<T> const& h, Matrix<T> const& x, length_type decimation = 1)
{
  CAPTURE(Support, decimation);
  auto const expected = summed<Support>(h, x, decimation);
  Meter const meter;
  CHECK(relative_error(convolved<Support>(h, x, decimation), expected) < tolerance<T>(2e-6));
  check_transforms_ran(meter);
}

template <support_region_type Support, typename T>
void check_correlation(bias_type bias, Matrix<T> const& h, Matrix<T> const& x)
{
  CAPTURE(Support, bias);
  auto const expected = [&] {
    clvsip::Scoped_backend const scope(Backend::cpu);
    Correlation<const_Matrix, Support, Wide<T>, 0, alg_noise> const direct(extent_of(h),
                                                                           extent_of(x));
    return values_of(direct(bias, widened(h), widened(x), output_of<Wide<T>>(direct)));
  }();
  Meter const meter;
  Correlation<const_Matrix, Support, T> const correlation(extent_of(h), extent_of(x));
  CHECK(relative_error(values_of(correlation(bias, h, x, output_of<T>(correlation))), expected) <
        tolerance<T>(2e-6));
  check_transforms_ran(meter);
}

/// Each output must be near its own reference, be zero where that is, and be NaN where that is.
/// A smaller sum than `least` is allowed the error of that one.
void check_relative(Values const& actual, Values const& expected, double limit, double least = 0)
{
  REQUIRE(actual.size() == expected.size());
  std::size_t wrong = 0;
  for (std::size_t n = 0; n != actual.size(); ++n)
    if (std::isnan(expected[n].real()))
      wrong += !std::isnan(actual[n].real()) ||
               std::isnan(actual[n].imag()) != std::isnan(expected[n].imag());
    else if (actual[n] != expected[n])
      wrong += expected[n] == Value() || !(std::abs(actual[n] - expected[n]) <=
                                           limit * std::max(least, std::abs(expected[n])));
  CHECK(wrong == 0);
}

// Most cases share these sizes, and so their programs.
template <typename T = float>
Matrix<T> usual_kernel(double low = -1)
{
  return noise<T>(97, 100, low);
}

template <typename T = float>
Matrix<T> usual_image(double low = -1)
{
  return noise<T>(203, 190, low);
}

} // namespace

TEST_CASE("a large kernel is convolved over each support")
{
  ON_EACH_BACKEND;
  check_convolution<support_full>(usual_kernel(), usual_image());
  check_convolution<support_same>(usual_kernel(), usual_image());
  check_convolution<support_min>(usual_kernel(), usual_image());
}

TEST_CASE("a large kernel may decimate, or exceed its image")
{
  ON_EACH_BACKEND;
  auto const h = noise<float>(150, 141);
  auto const x = noise<float>(380, 371);
  check_convolution<support_full>(h, x, 3);
  check_convolution<support_same>(h, x, 2);
  check_convolution<support_min>(h, x, 2);
  check_convolution<support_same>(usual_image(), noise<float>(60, 51));
}

TEMPLATE_TEST_CASE("a large kernel may have each value type", "", double, Cfloat, Cdouble)
{
  ON_EACH_BACKEND;
  check_convolution<support_same>(usual_kernel<TestType>(), usual_image<TestType>());
}

TEST_CASE("a large reference is correlated with each support and bias")
{
  ON_EACH_BACKEND;
  auto const bias = GENERATE(biased, unbiased);
  // With a mean, the corners' sums are far smaller than the others.
  check_correlation<support_full>(bias, noise<float>(203, 190, 0.5), usual_image(0.5));
  check_correlation<support_same>(bias, usual_kernel<Cfloat>(), usual_image<Cfloat>());
  check_correlation<support_min>(bias, usual_kernel(), usual_image());
}

TEST_CASE("a large convolution takes an expression and any layout, and may overwrite its input")
{
  ON_EACH_BACKEND;
  auto const h = usual_kernel();
  auto const x = usual_image();
  auto const expected = scaled(summed<support_same>(h, x), 2);
  auto y =
      make_matrix<float>(x.size(0), x.size(1), GENERATE(Striding::dense, Striding::transposed));
  y = x;
  Convolution<const_Matrix, nonsym, support_same>(h, extent_of(x))(2.F * y, y);
  CHECK(relative_error(values_of(y), expected) < 2e-6);
}

TEST_CASE("glitches, NaN and silence reach only the outputs that they are terms of")
{
  ON_EACH_BACKEND;
  auto const h = usual_kernel(0.5);
  auto x = usual_image(0.5);
  x(Domain<2>(Domain<1>(140, 1, 63), Domain<1>(70))) = 0.F;
  x.put(0, 189, 0x1p100F);
  x.put(20, 10, 0x1p40F);
  x.put(202, 180, poison<float>());
  auto const expected = summed<support_same>(h, x);
  REQUIRE(std::ranges::count(expected, Value()) > 100);
  Meter const meter;
  auto const actual = convolved<support_same>(h, x);
  check_transforms_ran(meter);
  // Beside the silence, a sum has few terms. Most have about 5000.
  check_relative(actual, expected, 1e-5, 500);
  // Direct sums would be right too, but their bits differ.
  auto const direct = convolved<support_same, alg_noise>(h, x);
  CHECK(!std::equal(actual.begin(), actual.begin() + 1000, direct.begin()));
}

TEST_CASE("a NaN in one part of a complex pixel spoils both parts of its outputs")
{
  ON_EACH_BACKEND;
  auto const h = usual_kernel<Cfloat>(0.5);
  auto const x = usual_image<Cfloat>(0.5);
  x.put(30, 40, {1, poison<float>()});
  x.put(200, 7, {0, 0x1p50F});
  check_relative(convolved<support_same>(h, x), summed<support_same>(h, x), 1e-5);
}

TEST_CASE("a large convolution keeps the whole range of its type")
{
  ON_EACH_BACKEND;
  auto h = usual_kernel(0.5);
  auto x = usual_image(0.5);
  auto const [of_kernel, of_image] = GENERATE(table<float, float>(
      {{0x1p-20F, 0x1p127F}, {0x1p127F, 0x1p-120F}, {0x1p-60F, 0x1p-60F}, {0, 1}, {1, 0}}));
  h *= of_kernel;
  x *= of_image;
  check_relative(convolved<support_same>(h, x), summed<support_same>(h, x), 1e-5);
}

TEST_CASE("infinities, a kernel with a NaN, and too many levels give what direct sums do")
{
  ON_EACH_BACKEND;
  auto const h = usual_kernel(0.5);
  auto x = usual_image(0.5);
  auto const infinity = std::numeric_limits<float>::infinity();
  SECTION("in the image")
  {
    x.put(10, 10, infinity);
    x.put(60, 30, -infinity);
  }
  SECTION("in the kernel") { h.put(48, 50, GENERATE_COPY(infinity, poison<float>())); }
  SECTION("a steep slope")
  {
    for (index_type i = 0; i != x.size(0); ++i)
      x.row(i) *= std::ldexp(1.F, static_cast<int>(i) - 100);
  }
  check_relative(convolved<support_same>(h, x), summed<support_same>(h, x), 1e-5);
}

TEST_CASE("alg_noise sums a large kernel directly")
{
  ON_EACH_BACKEND;
  // Sums of small integers are exact, and no transform's are.
  Matrix<float> const h = floor(8.F * usual_kernel());
  Matrix<float> const x = floor(8.F * usual_image());
  check_each(convolved<support_same, alg_noise>(h, x), summed<support_same>(h, x));
}

TEST_CASE("a large image filter keeps its border")
{
  ON_EACH_BACKEND;
  using clvsip::Border;
  auto const border = GENERATE(Border::zero, Border::clamp, Border::mirror, Border::wrap);
  auto const h = usual_kernel();
  auto const x = usual_image();
  auto const source = [&](long i, long n) {
    if (border == Border::zero || (i >= 0 && i < n))
      return i;
    if (border == Border::clamp)
      return i < 0 ? 0 : n - 1;
    return border == Border::wrap ? (i + n) % n : i < 0 ? -i : 2 * (n - 1) - i;
  };
  Matrix<float> const framed(203 + 96, 190 + 99);
  for_each_index(framed, [&](long i, long j) {
    auto const row = source(i - 48, 203);
    auto const column = source(j - 49, 190);
    bool const is_inside = row >= 0 && row < 203 && column >= 0 && column < 190;
    framed.put(i, j, is_inside ? x.get(row, column) : 0);
  });
  auto const expected = summed<support_min>(h, framed);
  Meter const meter;
  CHECK(relative_error(values_of(clvsip::Image_filter<float>(h, border)(x)), expected) < 2e-6);
  check_transforms_ran(meter);
}

TEST_CASE("a very long separable kernel goes by transforms too")
{
  ON_EACH_BACKEND;
  Vector<float> const down(3);
  Vector<float> const across(6000);
  randomise(down);
  randomise(across);
  Matrix<float> const h = outer(1.F, down, across);
  check_convolution<support_same>(h, noise<float>(8, 6000));
}
