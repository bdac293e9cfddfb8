// One problem for each family of kernels. Their sizes are odd and take several work-groups, and
// each builds as few programs as it can, because a user's first statement waits for it.

#include "backends/known_answers.hpp"

#include "kernel_files.hpp"

#include <clvsip/arrays.hpp>
#include <clvsip/cfar.hpp>
#include <clvsip/control.hpp>
#include <clvsip/filters.hpp>
#include <clvsip/image.hpp>
#include <clvsip/linalg.hpp>
#include <clvsip/sar.hpp>
#include <vsip/random.hpp>
#include <vsip/selgen.hpp>
#include <vsip/signal.hpp>

#include <fmt/format.h>

#include <random>

namespace vsip::impl
{
namespace
{

using Answer = std::vector<complex<double>>;

/// From 0 to 1, made by the host.
template <typename T = float>
Matrix<T> noise(length_type rows, length_type columns)
{
  std::minstd_rand engine(rows * columns);
  auto const next = [&] { return static_cast<float>(engine() % 4096) / 4096; };
  Matrix<T> values(rows, columns);
  for (index_type n = 0; n != values.size(); ++n)
    if constexpr (auto const first = next(); Complex<T>)
      values.put(n / columns, n % columns, {first, next()});
    else
      values.put(n / columns, n % columns, first);
  return values;
}

auto noise(length_type size) { return noise(1, size).row(0); }

/// Well conditioned, and positive definite.
Tensor<cscalar_f> systems()
{
  constexpr length_type order = 5;
  auto const values = noise<cscalar_f>(order, 37);
  Tensor<cscalar_f> all(values.size(1), order, order);
  for (index_type n = 0; n != all.size(); ++n)
  {
    auto const [m, i, j] = std::tuple(n / (order * order), n / order % order, n % order);
    all.put(m, i, j, values.get(i, m) * conj(values.get(j, m)) + (i == j ? 2.F + i : 0.F));
  }
  return all;
}

template <View Result>
Answer answer_of(Result const& result)
{
  Answer values(result.size());
  for (index_type n = 0; n != values.size(); ++n)
    if constexpr (Result::dim == 1)
      values[n] = result.get(n);
    else if constexpr (auto const columns = result.size(Result::dim - 1); Result::dim == 2)
      values[n] = result.get(n / columns, n % columns);
    else
      values[n] =
          result.get(n / columns / result.size(1), n / columns % result.size(1), n % columns);
  return values;
}

Answer answer_of(Answer values) { return values; }

std::string difference(Answer const& actual, Answer const& expected, int digits)
{
  if (actual.size() != expected.size())
    return fmt::format("it gives {} values in place of {}", actual.size(), expected.size());
  double largest = 0;
  for (auto const& value : expected)
    largest = std::max(largest, abs(value));
  auto const tolerance = largest * std::pow(10., -digits);
  std::size_t wrong = 0;
  for (std::size_t n = 0; n != actual.size(); ++n)
    wrong += !(abs(actual[n] - expected[n]) <= tolerance);
  return wrong == 0 ? "" : fmt::format("{} of {} values are wrong", wrong, actual.size());
}

/// The digits are those of the largest value. A miscompiled kernel is wrong by far more.
template <auto Problem, int Digits = 4>
std::string check()
{
  auto const on = [](clvsip::Backend backend) {
    clvsip::Scoped_backend const scope(backend);
    return answer_of(Problem());
  };
  return difference(on(clvsip::Backend::opencl), on(clvsip::Backend::cpu), Digits);
}

namespace problems
{

template <typename T>
auto map()
{
  auto const x = noise<T>(1, 3001);
  return Matrix<complex<T>>(cmplx(x * x + T(1), sin(x)) / (x + T(2)));
}

auto transpose() { return Matrix<float>(noise(75, 141).transpose()); }

auto sliding_map()
{
  auto const x = noise(35, 301);
  auto const part = [&](index_type top, index_type left) {
    return x(Domain<2>({top, 1, 33}, {left, 1, 299}));
  };
  return Matrix<float>(part(0, 1) + part(2, 1) - part(1, 0) * part(1, 2));
}

auto recurrence()
{
  auto const x = noise(35, 1901);
  Vector<float> total(x.size(1), 0.F);
  for (index_type r = 0; r != x.size(0); ++r)
    total = 0.5F * total + x.row(r);
  return total;
}

/// clFFT does not take this length, so it is ours under any setting.
auto fft()
{
  auto const x = noise<cscalar_f>(11, 272);
  return Fftm<cscalar_f, cscalar_f, row, fft_fwd>({11, 272}, 1)(x);
}

template <length_type Taps>
auto fir()
{
  auto const x = noise(3001);
  Vector<float> y(x.size());
  Fir<float>(noise(Taps), x.size())(x, y);
  return y;
}

auto resample()
{
  auto const x = noise(701);
  Vector<float> y(2 * x.size(), 0.F);
  clvsip::Resampler<float>(noise(9), 3, 2)(x, y);
  return y;
}

auto iir()
{
  auto const x = noise(9001);
  Vector<float> y(x.size());
  Matrix<float> poles(1, 2);
  poles.put(0, 0, -1.9F);
  poles.put(0, 1, 0.95F);
  Iir<float>(noise(1, 3), poles, x.size())(x, y);
  return y;
}

/// A box is separable, which takes other code, and so does decimation.
auto stencil()
{
  auto const filtered = clvsip::Image_filter<float>(noise(3, 5))(noise(41, 75));
  Convolution<const_Matrix, nonsym, support_same> const box(Matrix<float>(7, 5, 1.F), {41, 75}, 2);
  return box(filtered, Matrix<float>(21, 38));
}

auto sum() { return clvsip::sum_along<0>(noise(75, 141)); }
auto product() { return prod(noise(21, 75), noise(75, 171)); }
auto large_product() { return prod(noise(131, 133), noise(133, 135)); }
auto reduce() { return Answer{sumval(noise(20'001))}; }
auto reduce_on_device() { return clvsip::sum_all(noise(20'001)); }

auto scan()
{
  auto const x = noise(3, 2301);
  Matrix<float> sums(x.size(0), x.size(1));
  cumsum<row>(x, sums);
  return sums;
}

template <length_type Length>
auto sort()
{
  Vector<float> sorted(Length);
  clvsip::sort(noise(Length), sorted);
  return sorted;
}

auto histogram() { return Histogram<const_Vector, float>(0, 1, 18)(noise(9001)); }
auto tile_histograms() { return clvsip::tile_histograms(noise(41, 75), {2, 3}, 0, 1, 16); }

Vector<index_type> reversed_indices(length_type size)
{
  Vector<index_type> indices(size);
  for (index_type n = 0; n != size; ++n)
    indices.put(n, size - 1 - n);
  return indices;
}

auto gather() { return clvsip::look_up(noise(701), reversed_indices(701)); }

auto scatter()
{
  Vector<Index<1>> indices(701);
  for (index_type n = 0; n != indices.size(); ++n)
    indices.put(n, Index<1>(3 * n % indices.size()));
  auto const target = noise(indices.size());
  vsip::scatter(noise(2, indices.size()).row(1), indices, target);
  return target;
}

auto interpolate() { return clvsip::interpolate_sinc(noise(75), 70.F * noise(701)); }
auto bilinear() { return clvsip::resize(noise(21, 35), {41, 75}); }
auto random() { return Rand<float>(1).randu(3001); }

Matrix<float> map_with_targets()
{
  Matrix<float> power = noise(35, 75);
  for (index_type n = 0; n != 7; ++n)
    power.put(5 * n, 11 * n + 3, 100.F + 10 * n);
  return power;
}

Answer answer_from(std::vector<clvsip::Detection> const& detections)
{
  Answer values;
  for (auto const& found : detections)
    values.insert(values.end(), {{static_cast<double>(found.range_bin), found.snr_db},
                                 {static_cast<double>(found.doppler_bin), found.power_db}});
  return values;
}

/// The kernel is unrolled over the window, so a small one is much quicker to build.
auto small_detector() { return clvsip::Cfar_detector(Domain<2>(35, 75), {.guard = 1, .train = 1}); }

auto cfar() { return answer_from(small_detector()(map_with_targets())); }
auto ranking() { return answer_from(small_detector().strongest(map_with_targets(), 5).list()); }

auto clustering() { return clvsip::cluster(noise(301, 2), 0.05, 3); }

auto backprojection()
{
  constexpr length_type pulses = 75;
  Matrix<double> antenna(pulses, 4);
  Vector<double> frequencies(16);
  for (index_type n = 0; n != antenna.size(); ++n)
    antenna.put(n / 4, n % 4, 1e4 + static_cast<double>(n));
  for (index_type n = 0; n != frequencies.size(); ++n)
    frequencies.put(n, 1e9 + 1e6 * static_cast<double>(n));
  return clvsip::Backprojection(frequencies)(noise<cscalar_f>(pulses, frequencies.size()), antenna,
                                             clvsip::ground_grid(37, 1));
}

template <bool By_qr>
auto solve()
{
  auto const a = systems();
  auto const b = noise<cscalar_f>(a.size(0), a.size(1));
  Matrix<cscalar_f> x(b.size(0), b.size(1));
  if constexpr (By_qr)
    clvsip::batch_qr_solve(a, b, x);
  else
    clvsip::batch_cholesky_solve(a, b, x);
  return x;
}

template <bool Singular>
auto spectrum()
{
  auto const a = systems();
  Matrix<float> values(a.size(0), a.size(1));
  if constexpr (Singular)
    clvsip::batch_singular_values(a, values);
  else
    clvsip::batch_hermitian_eigen(a, values);
  return values;
}

auto inverse()
{
  auto const a = systems();
  Tensor<cscalar_f> x(a.size(0), a.size(1), a.size(2));
  clvsip::batch_inverse(a, x);
  return x;
}

} // namespace problems

} // namespace

std::span<Kernel_family const> kernel_families()
{
  namespace files = codegen::files;
  static constexpr auto all = std::to_array<Kernel_family>({
      {"elementwise", &files::map, check<problems::map<float>>},
      {"double", &double_precision, check<problems::map<double>, 12>},
      {"transpose", &files::transpose, check<problems::transpose>},
      {"sliding", &files::sliding_map, check<problems::sliding_map>},
      {"recurrence", &files::serial, check<problems::recurrence>},
      {"FFT", &files::fft, check<problems::fft>},
      {"short FIR", &files::fir, check<problems::fir<13>>},
      {"long FIR", &files::overlap_save, check<problems::fir<65>>},
      {"resampling", &files::resample, check<problems::resample>},
      {"IIR", &files::iir, check<problems::iir>},
      {"stencil", &files::stencil, check<problems::stencil>},
      {"sum", &files::sum, check<problems::sum>},
      {"product", &files::product, check<problems::product>},
      {"CLBlast", &clblast_kernels, check<problems::large_product>},
      {"reduction", &files::reduce, check<problems::reduce>},
      {"scalar", &files::fold_partials, check<problems::reduce_on_device>},
      {"scan", &files::scan, check<problems::scan>},
      {"bitonic sort", &files::bitonic, check<problems::sort<101>>},
      {"radix sort", &files::radix, check<problems::sort<5001>>},
      {"histogram", &files::histogram, check<problems::histogram>},
      {"tile histogram", &files::tile_histogram, check<problems::tile_histograms>},
      {"gather", &files::gather, check<problems::gather>},
      {"scatter", &files::scatter, check<problems::scatter>},
      {"interpolation", &files::interpolation, check<problems::interpolate>},
      {"bilinear", &files::bilinear, check<problems::bilinear>},
      {"random", &files::random, check<problems::random>},
      {"CFAR", &files::cfar, check<problems::cfar>},
      {"ranking", &files::ranking, check<problems::ranking>},
      {"clustering", &files::clustering, check<problems::clustering>},
      {"backprojection", &files::backprojection, check<problems::backprojection>},
      {"Cholesky", &files::cholesky, check<problems::solve<false>>},
      {"QR", &files::gram_schmidt, check<problems::solve<true>>},
      {"eigensystem", &files::tridiagonal, check<problems::spectrum<false>>},
      {"singular value", &files::bidiagonal, check<problems::spectrum<true>>},
      {"inverse", &files::inverse, check<problems::inverse>},
  });
  return all;
}

} // namespace vsip::impl
