// Forms SAR images a line at a time, as programs written for a processor's cache do, and checks
// that simulated point targets focus. It uses standard VSIPL++ alone.
//
//   line_by_line_sar [PULSES SAMPLES FRAMES]

#include <vsip/initfin.hpp>
#include <vsip/math.hpp>
#include <vsip/matrix.hpp>
#include <vsip/signal.hpp>
#include <vsip/tensor.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numbers>
#include <stdexcept>
#include <utility>
#include <vector>

namespace
{

using namespace vsip;
using std::numbers::pi;

using Samples = std::vector<cscalar_f>;

// An X-band radar with four polarisations, in metres. It dechirps its echoes, so a range is a tone.
constexpr length_type channels = 4;
constexpr double wavelength = 0.03;
constexpr double near_range = 40'000;
constexpr double swath = 1600;

/// One part of the receiver, in-phase or quadrature. It adds a little of the previous sample.
struct Receiver
{
  double gain;
  double memory;
};

constexpr Receiver in_phase{1, -0.2};
constexpr Receiver quadrature{0.7, 0.25};
constexpr length_type equaliser_taps = 8;

/// Neighbouring ranges share an azimuth kernel.
constexpr length_type kernels = 8;

struct Geometry
{
  length_type pulses;
  length_type samples;

  /// The pulses that see a target, which are as many as the rows of an image.
  length_type aperture() const { return pulses / 2; }
  length_type head() const { return samples * 3 / 4; }
  Domain<1> gate() const { return {samples / 8, 1, head() + equaliser_taps - 1}; }
  double range_of(double bin) const { return near_range + bin * swath / samples; }

  /// How much further than `range` a target is, at a pulse of its aperture. The pulses are so close
  /// that its Doppler shifts fill half the band.
  double excess(double range, index_type pulse) const
  {
    auto const step = std::sqrt(wavelength * near_range / (4 * aperture()));
    return std::hypot(range, (pulse - aperture() / 2.0) * step) - range;
  }
};

/// The taps that undo a receiver.
Vector<float> equaliser(Receiver const& receiver)
{
  Vector<float> taps(equaliser_taps);
  for (index_type i = 0; i != equaliser_taps; ++i)
    taps.put(i, static_cast<float>(std::pow(-receiver.memory, i) / receiver.gain));
  return taps;
}

class Image_former
{
public:
  explicit Image_former(Geometry const& geometry) : g_(geometry)
  {
    taper_ /= sumval(taper_);
    for (index_type bin = 0; bin != g_.samples; ++bin)
      range_gain_.put(bin, static_cast<float>(std::pow(g_.range_of(bin) / near_range, 2)));

    Vector<float> window = hanning(g_.aperture());
    window /= sumval(window);
    Vector<cscalar_f> replica(g_.pulses, cscalar_f());
    for (index_type k = 0; k != kernels; ++k)
    {
      auto const range = near_range + (k + 0.5) * swath / kernels;
      for (index_type p = 0; p != g_.aperture(); ++p)
        replica.put(g_.aperture() - 1 - p,
                    std::polar(window.get(p),
                               static_cast<float>(4 * pi * g_.excess(range, p) / wavelength)));
      azimuth_fft_(replica, table_.row(k));
    }
  }

  /// Both arrays are in the order of channel, pulse and sample.
  void operator()(cscalar_f* echoes, cscalar_f* images)
  {
    input_.rebind(echoes);
    output_.rebind(images);
    input_.admit(true);
    output_.admit(false);
    for (index_type channel = 0; channel != channels; ++channel)
    {
      compress_range(channel);
      turned_ = compressed_;
      compress_azimuth(channel);
    }
    input_.release(false);
    output_.release(true);
  }

private:
  void compress_range(index_type channel)
  {
    Domain<1> const gate = g_.gate();
    Domain<1> const head(g_.head());
    Domain<1> const tail(g_.head(), 1, g_.samples - g_.head());
    for (index_type p = 0; p != g_.pulses; ++p)
    {
      gated_ = echoes_(channel, p, whole_domain)(gate);
      equalise_i_(gated_.real(), line_(head).real());
      equalise_q_(gated_.imag(), line_(head).imag());
      line_(head) *= taper_;
      line_(tail) = cscalar_f();
      range_fft_(line_);
      line_ *= range_gain_;
      compressed_.row(p) = line_;
    }
  }

  /// The convolution is circular, so only its late half is free of wrapped pulses.
  void compress_azimuth(index_type channel)
  {
    Domain<1> const late_half(g_.aperture(), 1, g_.aperture());
    for (index_type c = 0; c != g_.samples; ++c)
    {
      azimuth_fft_(turned_.col(c), column_);
      column_ *= table_.row(c * kernels / g_.samples);
      azimuth_ifft_(column_, back_);
      images_(channel, whole_domain, c) = back_(late_half);
    }
  }

  using Equaliser = Convolution<const_Vector, nonsym, support_min, float>;
  using Forward = Fft<const_Vector, cscalar_f, cscalar_f, fft_fwd, by_reference>;
  using Inverse = Fft<const_Vector, cscalar_f, cscalar_f, fft_inv, by_reference>;

  Geometry g_;
  Dense<3, cscalar_f> input_{Domain<3>(channels, g_.pulses, g_.samples),
                             static_cast<cscalar_f*>(nullptr)};
  Dense<3, cscalar_f> output_{Domain<3>(channels, g_.aperture(), g_.samples),
                              static_cast<cscalar_f*>(nullptr)};
  Tensor<cscalar_f> echoes_{input_};
  Tensor<cscalar_f> images_{output_};
  Matrix<cscalar_f> compressed_{g_.pulses, g_.samples};
  Matrix<cscalar_f, Dense<2, cscalar_f, col2_type>> turned_{g_.pulses, g_.samples};

  Equaliser equalise_i_{equaliser(in_phase), g_.gate().size()};
  Equaliser equalise_q_{equaliser(quadrature), g_.gate().size()};
  Forward range_fft_{g_.samples, 1};
  Vector<float> taper_{hanning(g_.head())};
  Vector<float> range_gain_{g_.samples};
  Vector<cscalar_f> gated_{g_.gate().size()};
  Vector<cscalar_f> line_{g_.samples};

  Forward azimuth_fft_{g_.pulses, 1};
  Inverse azimuth_ifft_{g_.pulses, 1.F / g_.pulses};
  Matrix<cscalar_f> table_{kernels, g_.pulses};
  Vector<cscalar_f> column_{g_.pulses};
  Vector<cscalar_f> back_{g_.pulses};
};

/// Three targets, their echoes, and memory for their images.
class Scene
{
public:
  Scene(Geometry const& geometry, index_type shift)
    : echoes(channels * geometry.pulses * geometry.samples), images(echoes.size() / 2),
      g_(geometry), targets_{{{g_.aperture() / 4 + shift, g_.samples / 7},
                              {g_.aperture() / 2, g_.samples * 2 / 5 + shift},
                              {g_.aperture() * 3 / 4 - shift, g_.samples * 15 / 16}}}
  {
    for (auto const& target : targets_)
      for (index_type p = 0; p != g_.aperture(); ++p)
        add_echo(target, p);
  }

  /// Each target must have its own amplitude at its own place, and the rest must be 26 dB lower.
  bool is_focused() const
  {
    auto pixel = images.begin();
    for (index_type channel = 0; channel != channels; ++channel)
      for (index_type r = 0; r != g_.aperture(); ++r)
        for (index_type c = 0; c != g_.samples; ++c)
        {
          auto const level = std::sqrt(norm(*pixel++)) / amplitude(channel);
          auto const distance = distance_to_a_target(r, c);
          auto const least = distance == 0 ? 0.95F : 0;
          auto const most = distance == 0 ? 1.05F : distance <= main_lobe ? 0.95F : 0.05F;
          if (level >= least && level <= most)
            continue;
          std::fprintf(stderr, "channel %zu has %g at (%zu, %zu), but should have %g to %g\n",
                       channel, level, r, c, least, most);
          return false;
        }
    return true;
  }

  Samples echoes;
  Samples images;

private:
  /// Its place in the image.
  struct Target
  {
    index_type row;
    index_type bin;
  };

  static constexpr length_type main_lobe = 4;

  static float amplitude(index_type channel) { return 1.F + channel; }

  void add_echo(Target const& target, index_type pulse)
  {
    auto const closest = g_.range_of(target.bin);
    auto const range = closest + g_.excess(closest, pulse);
    auto const turn = std::polar(1.0, 2 * pi * (range - near_range) / swath);
    // The dechirp is timed to the middle of the samples that are used.
    auto const middle = g_.gate().first() + equaliser_taps + g_.head() / 2.0;
    auto tone =
        std::polar(std::pow(near_range / range, 2),
                   -2 * pi * (2 * range / wavelength + middle * (range - near_range) / swath));
    for (index_type n = 0; n != g_.samples; ++n)
    {
      auto const last = std::exchange(tone, tone * turn);
      cscalar_f const sample(in_phase.gain * (tone.real() + in_phase.memory * last.real()),
                             quadrature.gain * (tone.imag() + quadrature.memory * last.imag()));
      for (index_type channel = 0; channel != channels; ++channel)
        echoes[(channel * g_.pulses + target.row + 1 + pulse) * g_.samples + n] +=
            amplitude(channel) * sample;
    }
  }

  length_type distance_to_a_target(index_type r, index_type c) const
  {
    auto const apart = [](index_type a, index_type b) { return a < b ? b - a : a - b; };
    auto least = g_.samples;
    for (auto const& target : targets_)
      least = std::min(least, std::max(apart(r, target.row), apart(c, target.bin)));
    return least;
  }

  Geometry g_;
  std::array<Target, 3> targets_;
};

} // namespace

int main(int argc, char** argv)
try
{
  vsipl const library;
  auto const argument = [&](int n, long usual) {
    return argc == 4 ? std::strtol(argv[n], nullptr, 10) : usual;
  };
  auto const pulses = argument(1, 512);
  auto const samples = argument(2, 2048);
  auto const frames = argument(3, 12);
  if ((argc != 1 && argc != 4) || pulses < 64 || pulses > 1024 || pulses % 2 != 0 ||
      samples < 128 || samples > 4096 || frames < 3)
    throw std::invalid_argument("give an even number of PULSES from 64 to 1024, SAMPLES from 128 "
                                "to 4096 and FRAMES from 3, or none");

  Geometry const geometry{static_cast<length_type>(pulses), static_cast<length_type>(samples)};
  std::array scenes{Scene(geometry, 0), Scene(geometry, 5)};
  Image_former form_images(geometry);
  std::vector<double> times;
  for (long frame = 0; frame != frames; ++frame)
  {
    auto& scene = scenes[frame % 2];
    std::ranges::fill(scene.images, cscalar_f());
    auto const start = std::chrono::steady_clock::now();
    form_images(scene.echoes.data(), scene.images.data());
    std::chrono::duration<double, std::milli> const time = std::chrono::steady_clock::now() - start;
    std::printf("frame %ld: %.3f ms\n", frame + 1, times.emplace_back(time.count()));
    if (!scene.is_focused())
      return 1;
  }

  // The first two frames may start a device and build its kernels.
  times.erase(times.begin(), times.begin() + 2);
  std::ranges::sort(times);
  std::printf(
      "%zu x %ld x %ld samples focused in %.3f ms a frame, the median after the first two\n",
      channels, pulses, samples, (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2);
}
catch (std::exception const& error)
{
  std::fprintf(stderr, "line_by_line_sar: %s\n", error.what());
  return 1;
}
