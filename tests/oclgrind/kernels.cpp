// A small case for each branch of each file in kernels/, for tests/oclgrind/check to run. The sizes
// leave tiles and groups partly empty.

#include "runtime/backends.hpp"
#include "support/test.hpp"

#include <clvsip/arrays.hpp>
#include <clvsip/cfar.hpp>
#include <clvsip/filters.hpp>
#include <clvsip/image.hpp>
#include <clvsip/linalg.hpp>
#include <clvsip/sar.hpp>
#include <vsip/math.hpp>
#include <vsip/random.hpp>
#include <vsip/selgen.hpp>
#include <vsip/signal.hpp>

#include <source_location>

using namespace vsip;
using namespace test;

namespace
{

/// The same values on each backend.
template <typename View>
View noise(View view)
{
  clvsip::Scoped_backend const scope(Backend::cpu);
  view = Rand<typename View::value_type>(1, true).randn(view.size());
  return view;
}

template <typename T = float>
Vector<T> samples(length_type length)
{
  return noise(Vector<T>(length));
}

template <typename T = float>
Matrix<T> samples(length_type rows, length_type columns)
{
  Matrix<T> matrix(rows, columns);
  set_values(matrix, values_of(samples<T>(rows * columns)));
  return matrix;
}

template <typename T = float>
Tensor<T> samples(length_type planes, length_type rows, length_type columns)
{
  Tensor<T> tensor(planes, rows, columns);
  set_values(tensor, values_of(samples<T>(tensor.size())));
  return tensor;
}

/// `work` returns a view or a scalar.
void check(auto const& work, std::source_location const where = std::source_location::current())
{
  CAPTURE(where.line());
  auto const result_on = [&](Backend backend) {
    Forced_backend const forced(backend);
    if constexpr (impl::View<decltype(work())>)
      return values_of(work());
    else
      return Values{to_value(work())};
  };
  check_each(result_on(Backend::opencl), result_on(Backend::cpu), 1e-3);
  // A buffer that is used again would count as initialised.
  impl::device().trim();
}

template <typename T>
auto copy_of(impl::View_of_dim<2> auto const& view)
{
  return Matrix<T>(view.size(0), view.size(1)) = view;
}

template <typename In, typename Out, int Direction>
auto transform(length_type length)
{
  auto const inputs = impl::Complex<Out> ? length : length / 2 + 1;
  return Fft<const_Vector, In, Out, Direction>(length, 1)(samples<In>(inputs));
}

template <typename T>
auto filter(length_type taps, length_type length, length_type decimation = 1)
{
  Fir<T> fir(samples<T>(taps), length, decimation);
  Vector<T> y(fir.output_size(), T());
  auto const x = samples<T>(length);
  fir(x, y);
  fir(x, y);
  return y;
}

template <typename T>
auto recurse(length_type sections, length_type channels, length_type length)
{
  Matrix<T> const b(sections, 3, T(0.3F));
  Matrix<T> const a(sections, 2, T(0.2F));
  clvsip::Multichannel_iir<T> iir(b, a, {channels, length});
  auto const x = samples<T>(length, channels).transpose();
  Matrix<T> y(channels, length);
  iir(x, y);
  iir(x, y);
  return y;
}

template <typename T>
auto sort_rows(length_type rows, length_type length)
{
  auto const x = samples<T>(rows, length);
  Matrix<index_type> places(rows, length);
  clvsip::sort<1>(x, x, places);
  return places;
}

template <typename T>
auto solve(bool by_qr, length_type batch, length_type n)
{
  auto const a = samples<T>(batch, n, n);
  for (index_type i = 0; i != batch * n; ++i)
    a.put(i / n, i % n, i % n, T(4.F * static_cast<float>(n)));
  auto x = samples<T>(batch, n);
  by_qr ? clvsip::batch_qr_solve(a, x, x) : clvsip::batch_cholesky_solve(a, x, x);
  return x;
}

/// The phases of eigenvectors are arbitrary, so this gives their magnitudes.
template <typename T>
void check_decompositions(length_type batch, length_type n)
{
  using Real = impl::Real_of<T>;
  auto const a = samples<T>(batch, n, n);
  check([&] {
    Tensor<T> const vectors(batch, n, n);
    clvsip::batch_hermitian_eigen(a, Matrix<Real>(batch, n), vectors);
    return Tensor<Real>(mag(vectors));
  });
  check([&] {
    Matrix<Real> values(batch, n);
    clvsip::batch_hermitian_eigen(a, values);
    return values;
  });
  check([&] {
    Matrix<Real> values(batch, n);
    clvsip::batch_singular_values(samples<T>(batch, n, n + 2), values);
    return values;
  });
  check([&] {
    Tensor<T> x(batch, n, n);
    clvsip::batch_inverse(a, x);
    return x;
  });
}

} // namespace

TEST_CASE("maps")
{
  check([] { return copy_of<float>(sq(freqswap(samples(37, 70)))); });
  check([] { return Vector<Cfloat>(sqrt(samples<Cfloat>(1100)) / samples<Cfloat>(1100)); });
  check([] { return copy_of<float>(vmmul<row>(samples(5), samples(70, 5))); });
  check([] { return copy_of<double>(vmmul<col>(samples<double>(3), samples<double>(3, 300))); });
  check([] { return copy_of<float>(samples(37, 45).transpose()); });
  check([] { return Tensor<float>(17, 2, 19) = samples(19, 2, 17).transpose<2, 1, 0>(); });
  check([] {
    auto const u = samples(13, 42);
    auto const part = [&](index_type i, index_type j) { return u({{i, 1, 11}, {j, 1, 40}}); };
    return copy_of<float>(part(0, 1) + part(1, 0) + part(1, 2) + part(2, 1));
  });
}

TEST_CASE("look-ups")
{
  check([] { return Rand<float>(3, true).randu(70); });
  check([] { return Rand<short>(3, true).integers(-5, 9, 70); });
  check([] { return Rand<Cdouble>(3, true).randn(70); });
  check([] { return clvsip::interpolate_linear(samples(9), 9.F * samples(70)); });
  check([] { return clvsip::interpolate_sinc(samples<double>(9), 9. * samples<double>(70)); });
  for (auto const border : {clvsip::Border::zero, clvsip::Border::mirror})
    check([&] { return clvsip::warp(samples(5, 6), 9.F * samples(7, 9), samples(7, 9), border); });
  check([] {
    auto x = samples(300);
    Vector<Index<1>> const list(300);
    auto const found = list(Domain<1>(indexbool(x > 0.F, list)));
    scatter(-gather(x, found), found, x);
    return x;
  });
}

TEST_CASE("matrix products")
{
  check([] { return prod(samples(70, 37), samples(37, 110)); });
  check([] { return prod(samples<Cfloat>(5, 3), samples<Cfloat>(3, 17'500)); });
  check([] { return prodh(samples<Cfloat>(7, 5501), samples<Cfloat>(7, 5501)); });
  check([] { return prod(trans(samples<double>(1001, 17)), 2.0 * samples<double>(1001, 19)); });
  check([] {
    Tensor<Cfloat> const covariances(45, 11, 11);
    clvsip::batch_covariance(samples<Cfloat>(45, 11, 50), covariances);
    return covariances;
  });
}

TEST_CASE("reductions and scans")
{
  check([] { return clvsip::sum_all(samples(5000)); });
  check([] { return clvsip::max_all(samples(5000)); });
  Index<1> place;
  check([] { return sumval(samples(5000)); });
  check([] { return sumval(Matrix<int>(30, 9, 2).transpose()); });
  check([&] { return maxval(samples(5000), place); });
  check([] { return alltrue(samples(70) > -9.F); });
  check([] { return anytrue(samples(70) > 1.F); });
  check([] { return clvsip::sum_along<1>(samples(70, 5)); });
  check([] { return clvsip::sum_along<0>(samples(70, 37)); });
  check([] { return clvsip::sum_along<1>(samples(2, 33000)); });
  check([] {
    Vector<index_type> places(2);
    clvsip::max_along<1>(samples(2, 33000), places);
    return places;
  });
  for (length_type const length : {5, 20, 300, 9000})
    check([&] {
      auto x = samples(length);
      cumsum(x, x);
      return x;
    });
}

TEST_CASE("histograms")
{
  for (length_type const bins : {10, 20000})
  {
    check([&] {
      Histogram<const_Vector, float> histogram(-1, 1, bins);
      histogram(samples(700));
      return histogram(samples(700), true);
    });
    check([&] { return clvsip::tile_histograms(Matrix<int>(20, 30, 5), {2, 1}, 0, 1e6, bins); });
  }
}

TEST_CASE("transforms")
{
  check([] {
    Fft<const_Vector, Cfloat, Cfloat, fft_fwd> fft(1024, 1);
    return Vector<Cfloat>(2.F * fft(samples<Cfloat>(1024))(Domain<1>(100, 1, 600)));
  });
  // 37 is a prime for Bluestein's way. The long ones go through scratch memory.
  for (length_type const length : {60, 37, 8192, 20000})
    check([&] { return transform<Cfloat, Cfloat, fft_fwd>(length); });
  check([] { return transform<Cdouble, Cdouble, fft_inv>(128); });
  for (length_type const length : {50, 20000})
  {
    check([&] { return transform<float, Cfloat, 0>(length); });
    check([&] { return transform<Cfloat, float, 0>(length); });
  }
  check(
      [] { return Fft<const_Matrix, Cfloat, float, 1>({2, 20000}, 1)(samples<Cfloat>(2, 10001)); });
  check([] { return Fftm<Cfloat, Cfloat, col, fft_fwd>({64, 19}, 1)(samples<Cfloat>(64, 19)); });
  check([] { return clvsip::Dct<float>({6, 10})(samples(6, 10)); });
}

TEST_CASE("two transforms in a kernel")
{
  // NVIDIA's kernel for the longest has a cap on its registers.
  for (length_type const n : {256, 41, 8192})
    check([&] {
      length_type const lines = n < 1000 ? 3 : 1;
      Fftm<Cfloat, Cfloat, row, fft_fwd> forward({lines, n}, 1);
      Fftm<Cfloat, Cfloat, row, fft_inv> inverse({lines, n}, 1.F / static_cast<float>(n));
      auto const weights = samples<Cfloat>(n);
      return inverse(vmmul<row>(weights, forward(samples<Cfloat>(lines, n))));
    });
}

TEST_CASE("FIR filters")
{
  check([] { return filter<float>(9, 1100); });
  check([] { return filter<Cfloat>(9, 100, 3); });
  check([] { return filter<float>(50, 2500); });
  check([] { return filter<Cfloat>(50, 100); });
  for (float const outlier : {std::numeric_limits<float>::quiet_NaN(), 1e20F})
    check([&] {
      auto const x = samples(100);
      x.put(70, outlier);
      Vector<float> y(100);
      Convolution<const_Vector, nonsym, support_same>(samples(50), 100)(x, y);
      return y;
    });
  check([] {
    auto const x = samples<Cfloat>(200);
    x.put(70, {std::numeric_limits<float>::infinity(), 0});
    x.put(75, {0, std::numeric_limits<float>::quiet_NaN()});
    Vector<Cfloat> y(200);
    Fir<Cfloat>(samples<Cfloat>(50), 200)(x, y);
    return y;
  });
  check([] {
    Vector<float> y(300);
    Fir<float, nonsym, state_save, 0, alg_noise>(samples(70), 300)(samples(300), y);
    return y;
  });
  for (auto const layout : {Striding::dense, Striding::transposed})
    check([&] {
      auto const x = make_matrix<float>(9, 50, layout) = samples(9, 50);
      auto y = make_matrix<float>(9, 50, layout);
      clvsip::Multichannel_fir<float>(samples(5), {9, 50})(x, y);
      return y;
    });
  check([] { return clvsip::Resampler<float>(samples(13), 3, 2)(samples(400)); });
}

TEST_CASE("IIR filters")
{
  check([] { return recurse<float>(2, 1, 5000); });
  check([] { return recurse<Cfloat>(5, 2, 300); });
  check([] { return recurse<float>(5, 9, 40); });
}

TEST_CASE("stencils")
{
  using clvsip::Border;
  check([] { return clvsip::Image_filter<Cfloat>(samples(3, 4), Border::wrap)(samples(9, 40)); });
  check([] { return clvsip::Image_filter<float>(samples(2, 19), Border::zero)(samples(5, 40)); });
  check([] { return clvsip::gaussian_filter(1)(samples(20, 140)); });
  check([] { return clvsip::pyramid_down(samples(9, 40)); });
}

TEST_CASE("sorting")
{
  check([] { return sort_rows<float>(3, 50); });
  check([] { return sort_rows<double>(1, 4100); });
  check([] { return clvsip::median_along<1>(samples(3, 50)); });
  check([] { return clvsip::median(samples(4100)); });
  check([] {
    Vector<int> x = 99.F * samples(4100);
    clvsip::sort<0>(x, x);
    return x;
  });
}

TEST_CASE("batched loops")
{
  check([] {
    auto const x = samples(70, 45);
    Vector<float> total(45, 0.F);
    for (index_type r = 0; r != 70; ++r)
      total += x.row(r);
    return total;
  });
  for (length_type const length : {7, 60})
    check([&] {
      auto const x = samples(5, 150), taps = samples(5, length);
      Matrix<float> y(5, 150);
      std::vector<Fir<float>> firs;
      for (index_type r = 0; r != 5; ++r)
        firs.emplace_back(taps.row(r), 150);
      for (index_type r = 0; r != 5; ++r)
        firs[r](x.row(r), y.row(r));
      return y;
    });
}

TEST_CASE("CFAR")
{
  using enum clvsip::Cfar_rule;
  for (auto const rule : {cell_averaging, greatest_of, smallest_of, ordered_statistic})
  {
    clvsip::Cfar_options const options{.guard = 1, .train = 1, .threshold_db = 6, .rule = rule};
    check([&] {
      return clvsip::Cfar_detector(Domain<2>(11, 40), options)(sq(samples(11, 40))).size();
    });
    check([&] {
      return clvsip::Cfar_detector(Domain<2>(11, 40), options).noise(sq(samples(11, 40)));
    });
    // Ends, a gap, and a threshold for each row.
    check([&] {
      auto edged = options;
      edged.false_alarm_rate = 0.1;
      edged.range_wraps = false;
      edged.doppler_axis = clvsip::fft_axis(Vector<float>(11, 1.F));
      edged.doppler_axis->removes_mean = true;
      auto const amplitude = samples(11, 40);
      amplitude.put(3, 1, poison<float>());
      Matrix<bool> const hits(11, 40);
      clvsip::Cfar_detector(Domain<2>(11, 40), edged)(sq(amplitude), hits);
      return hits;
    });
  }
}

TEST_CASE("detections")
{
  clvsip::Cfar_detector const detect(Domain<2>(11, 40),
                                     {.guard = 1, .train = 1, .threshold_db = 6});
  for (length_type const capacity : {3, 100})
  {
    check([&] { return detect.strongest(sq(samples(11, 40)), capacity).range_bin; });
    check([&] { return detect.strongest(sq(samples<double>(11, 40)), capacity).range_bin; });
  }
  check([] { return clvsip::cluster(samples(70, 2), 0.4, 3); });
}

TEST_CASE("backprojection")
{
  using enum clvsip::Range_interpolation;
  for (auto const interpolation : {linear, cubic})
    // At the lesser height, the wavefront is too curved for some tiles.
    for (double const height : {5.0, 5e3})
      check([&] {
        Matrix<double> const antenna = height + samples<double>(3, 4);
        clvsip::Backprojection const project(ramp(1e9, 1e7, 5), {.interpolation = interpolation});
        return project(samples<Cfloat>(3, 5), antenna, clvsip::ground_grid(19, 0.5));
      });
}

TEST_CASE("solves")
{
  for (bool const by_qr : {false, true})
  {
    check([&] { return solve<float>(by_qr, 70, 1); });
    check([&] { return solve<Cfloat>(by_qr, 5, 6); });
    check([&] { return solve<Cdouble>(by_qr, 1, by_qr ? 45 : 80); });
  }
}

TEST_CASE("decompositions")
{
  check_decompositions<float>(3, 1);
  check_decompositions<Cfloat>(11, 6);
  check_decompositions<double>(1, 17);
}
