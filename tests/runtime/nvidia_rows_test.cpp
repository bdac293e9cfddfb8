// A sample of each family of kernels, in the launch shapes that NVIDIA's GPUs get. CTest sets
// CLVSIP_LIMITS=tuning=nvidia for this file.

#include "support/settings.hpp"
#include "support/test.hpp"

#include <clvsip/arrays.hpp>
#include <clvsip/cfar.hpp>
#include <clvsip/image.hpp>
#include <clvsip/linalg.hpp>
#include <clvsip/sar.hpp>
#include <vsip/selgen.hpp>
#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

namespace
{

/// Compares the view that `work` returns with the CPU backend's. Returns the kernels that it took.
std::uint64_t agrees(char const* name, auto const& work)
{
  CAPTURE(name);
  auto const expected = [&] {
    Forced_backend const forced(Backend::cpu);
    return values_of(work());
  }();
  Forced_backend const forced(Backend::opencl);
  Meter const meter;
  CHECK(relative_error(values_of(work()), expected) < 1e-5);
  return meter.read().kernel_launches;
}

template <typename T>
Matrix<T> noise_matrix(length_type rows, length_type columns)
{
  Matrix<T> matrix(rows, columns);
  randomise(matrix, 0, 1);
  return matrix;
}

} // namespace

TEST_CASE("NVIDIA's launch shapes give the CPU's answers")
{
  if (impl::settings().limits.tunes_for_nvidia != true)
    return skip("this needs CLVSIP_LIMITS=tuning=nvidia");
  auto x = noise_matrix<float>(37, 4001);
  auto z = noise_matrix<Cfloat>(3, 16384);

  // The cautious shapes take more kernels for these two.
  CHECK(agrees("sort", [&] {
          Matrix<float> sorted(37, 4001);
          clvsip::sort(x, sorted);
          return sorted;
        }) == 1);
  auto const kernels = agrees("fast convolution", [&] {
    Domain<2> const size(3, 16384);
    Fftm<Cfloat, Cfloat, row, fft_fwd> const forward(size, 1);
    Fftm<Cfloat, Cfloat, row, fft_inv> const inverse(size, 1);
    return inverse(vmmul<row>(z.row(0), forward(z)));
  });
  CHECK((kernels == 1 || impl::settings().launch_shapes));

  agrees("columns", [&] {
    return Fftm<float, Cfloat, col, fft_fwd>({1000, 37}, 1)(x(Domain<2>(37, 1000)).transpose());
  });
  agrees("transpose", [&] { return Matrix<float>(x.transpose()); });
  agrees("sliding map", [&] {
    auto const part = [&](index_type top, index_type left) {
      return x(Domain<2>({top, 1, 35}, {left, 1, 3999}));
    };
    return Matrix<float>(part(0, 1) + part(2, 1) + part(1, 0) + part(1, 2));
  });
  agrees("reduction", [&] { return Vector<float>(1, sumval(x)); });
  agrees("sum", [&] { return clvsip::sum_along<0>(x); });
  agrees("long product", [&] { return prodt(x, x); });
  agrees("wide product", [&] { return prod(herm(z(Domain<2>(3, 70))), z); });
  agrees("scan", [&] {
    Matrix<float> sums(37, 4001);
    cumsum<row>(x, sums);
    return sums;
  });
  agrees("radix sort", [&] { return Vector<float>(1, clvsip::median(x)); });
  agrees("histogram", [&] { return Histogram<const_Matrix, float>(0, 1, 258)(x); });
  agrees("stencil", [&] { return clvsip::Image_filter<float>(x(Domain<2>(7, 7)))(x); });
  agrees("cfar", [&] { return clvsip::Cfar_detector(Domain<2>(37, 4001)).noise(x); });
  agrees("backprojection", [&] {
    Matrix<double> const antenna = 1e5 * x(Domain<2>(4, 300)).transpose();
    return clvsip::Backprojection(ramp(1e9, 1e6, 37))(x(Domain<2>(37, 300)).transpose(), antenna,
                                                      clvsip::ground_grid(45, 1));
  });
  agrees("fir", [&] {
    Vector<Cfloat> y(16384);
    Fir<Cfloat>(z.row(0)(Domain<1>(300)), 16384)(z.row(1), y);
    return y;
  });
  agrees("iir", [&] {
    Vector<float> y(4001);
    Iir<float>(Matrix<float>(2, 3, 0.3F), Matrix<float>(2, 2, 0.2F), 4001)(x.row(0), y);
    return y;
  });

  Tensor<float> const systems(9, 40, 6);
  Tensor<float> const sides(9, 40, 2);
  randomise(systems);
  randomise(sides);
  agrees("solve", [&] {
    Tensor<float> solutions(9, 6, 2);
    clvsip::batch_qr_solve(systems, sides, solutions);
    return solutions;
  });
}
