// clVSIP beside CUDA and cuFFT on one GPU, in one run. Every timed result is checked.

#include "cuda_peer.hpp"
#include "timing.hpp"

#include <clvsip/control.hpp>
#include <vsip/initfin.hpp>
#include <vsip/signal.hpp>

#include <fmt/format.h>

#include <random>

using namespace vsip;
using bench::Samples;

namespace
{

constexpr length_type points = length_type{1} << 25;

Samples random_samples(length_type count)
{
  static std::mt19937 engine(1);
  std::uniform_real_distribution<float> uniform(-1, 1);
  Samples samples(count);
  for (auto& sample : samples)
    sample = {uniform(engine), uniform(engine)};
  return samples;
}

/// A view's block on a copy of the samples.
template <dimension_type D>
class Admitted
{
public:
  Admitted(Domain<D> const& domain, Samples samples)
    : samples_(std::move(samples)), block_(domain, samples_.data())
  {
    block_.admit();
  }

  Dense<D, cscalar_f>& block() { return block_; }

  Samples const& release()
  {
    block_.release();
    return samples_;
  }

private:
  Samples samples_;
  Dense<D, cscalar_f> block_;
};

/// Also proves that each call was one kernel on the device.
double time_ours(auto const& call)
{
  call();
  clvsip::sync();
  auto const before = clvsip::stats();
  auto const seconds = bench::seconds_per_call(call, clvsip::sync);
  auto const after = clvsip::stats();
  if (after.kernel_launches - before.kernel_launches != bench::total_calls ||
      after.fallbacks != before.fallbacks)
    throw std::runtime_error("a call was not exactly one kernel on the device");
  return seconds;
}

double checked_difference(Samples const& ours, Samples const& theirs)
{
  double error = 0;
  double size = 0;
  for (index_type i = 0; i != ours.size(); ++i)
  {
    error += norm(ours[i] - theirs[i]);
    size += norm(theirs[i]);
  }
  auto const difference = std::sqrt(error / size);
  if (!(difference < 1e-6))
    throw std::runtime_error(fmt::format("the results differ by {:.1e}", difference));
  return difference;
}

void report(std::string const& work, double ours, double theirs, double difference)
{
  fmt::print("{:<28}{:>10.4f}{:>10.4f}{:>8.2f}{:>12.1e}\n", work, 1e3 * ours, 1e3 * theirs,
             theirs / ours, difference);
}

template <typename T>
void compare_sum(char const* work, Samples const& data, double copy_rate)
{
  Vector<T> a(points);
  Vector<T> b(points);
  Vector<T> y(points);
  auto const* values = reinterpret_cast<T const*>(data.data());
  for (index_type i = 0; i != points; ++i)
  {
    a.put(i, values[i]);
    b.put(i, values[points - 1 - i]);
  }
  auto const seconds = time_ours([&] { y = a + b; });
  for (index_type i = 0; i != points; ++i)
    if (y.get(i) != values[i] + values[points - 1 - i])
      throw std::runtime_error("a sum is wrong");
  report(work, seconds, 3.0 * points * sizeof(T) / copy_rate, 0);
}

void compare_fft(Samples const& data, length_type length)
{
  Domain<2> const shape(points / length, length);
  Admitted<2> input(shape, data);
  Admitted<2> output(shape, Samples(points));
  Matrix<cscalar_f> const x(input.block());
  Matrix<cscalar_f> const y(output.block());
  Fftm<cscalar_f, cscalar_f, row, fft_fwd, by_reference> const fwd(shape, 1);

  auto const seconds = time_ours([&] { fwd(x, y); });
  auto const peer = bench::cuda::fft(data, length);
  report(fmt::format("Fftm {}", length), seconds, peer.seconds,
         checked_difference(output.release(), peer.result));
}

void compare_pulse_compression(Samples const& data, length_type length)
{
  Domain<2> const shape(points / length, length);
  auto filter = random_samples(length);
  Admitted<2> input(shape, data);
  Admitted<2> output(shape, Samples(points));
  Admitted<1> spectrum(length, filter);
  Matrix<cscalar_f> const x(input.block());
  Matrix<cscalar_f> y(output.block());
  Vector<cscalar_f> const h(spectrum.block());
  auto const scale = 1.F / static_cast<float>(length);
  Fftm<cscalar_f, cscalar_f, row, fft_fwd, by_reference> const fwd(shape, 1);
  Fftm<cscalar_f, cscalar_f, row, fft_inv, by_reference> const inv(shape, scale);

  auto const seconds = time_ours([&] {
    fwd(x, y);
    y = vmmul<row>(h, y);
    inv(y);
  });
  // cuFFT does not scale, so its chain gets the scale for free, in the filter.
  for (auto& value : filter)
    value *= scale;
  auto const peer = bench::cuda::pulse_compression(data, filter);
  report(fmt::format("pulse compression {}", length), seconds, peer.seconds,
         checked_difference(output.release(), peer.result));
}

} // namespace

int main(int argc, char** argv)
try
{
  vsipl const library(argc, argv);
  clvsip::Scoped_backend const on_device(clvsip::Backend::opencl);
  auto const device = clvsip::chosen_device().value();
  if (device.name != bench::cuda::device_name())
    throw std::runtime_error(
        fmt::format("OpenCL would use {}, but CUDA would use {}. Set CLVSIP_DEVICE.", device.name,
                    bench::cuda::device_name()));

  auto const data = random_samples(points);
  auto const copy_rate = bench::cuda::copy_bytes_per_second(data);
  fmt::print("{}, driver {}; 2^25 points in single precision; copies move {:.0f} GB/s\n\n",
             device.name, device.driver, copy_rate / 1e9);
  fmt::print("{:<28}{:>10}{:>10}{:>8}{:>12}\n", "work", "ours, ms", "peer, ms", "ratio",
             "difference");

  compare_sum<scalar_f>("a + b, real (peer: copy)", data, copy_rate);
  compare_sum<cscalar_f>("a + b, complex (peer: copy)", data, copy_rate);
  for (length_type length = 128; length <= 4096; length *= 2)
    compare_fft(data, length);
  for (length_type length = 128; length <= 4096; length *= 2)
    compare_pulse_compression(data, length);
}
catch (std::exception const& error)
{
  fmt::print(stderr, "versus_cufft: {}\n", error.what());
  return 1;
}
