// Forms a stripmap SAR image by the range-Doppler algorithm, and checks that simulated point
// targets focus where they are, to the theoretical resolution.
//
//   sar [IMAGE.png]

#include <clvsip/arrays.hpp>
#include <clvsip/control.hpp>
#include <clvsip/files.hpp>
#include <clvsip/pulses.hpp>
#include <vsip/initfin.hpp>
#include <vsip/selgen.hpp>
#include <vsip/signal.hpp>

#include <cstdio>

namespace
{

using namespace vsip;
using clvsip::broadcast;
using std::numbers::pi;

// An airborne L-band radar, in metres and seconds.
constexpr double speed_of_light = 299'792'458;
constexpr double wavelength = 0.24;
constexpr double bandwidth = 100e6;
constexpr double sample_rate = 150e6;
constexpr length_type pulse_samples = 128;
constexpr double chirp_rate = bandwidth * sample_rate / pulse_samples;
constexpr double beam_width = 0.1;
constexpr double near_range = 4000;
constexpr double range_step = speed_of_light / (2 * sample_rate);
constexpr double track_step = 0.8;

constexpr length_type pulses = 1024;
constexpr length_type samples = 384;

struct Target
{
  double track;
  double range;
};

constexpr std::array<Target, 3> targets{{{260.3, 4040.6}, {410, 4120}, {555.5, 4210.25}}};

/// While the beam passes over it, a target's echo migrates through five range bins.
Matrix<cscalar_f> simulate()
{
  Matrix<cscalar_f> echoes(pulses, samples, cscalar_f());
  for (auto const& target : targets)
    for (index_type p = 0; p != pulses; ++p)
      if (auto const along = p * track_step - target.track;
          std::abs(along) < beam_width / 2 * target.range)
      {
        auto const range = std::hypot(along, target.range);
        auto const delay = (range - near_range) / range_step;
        for (auto n = static_cast<index_type>(std::ceil(delay)); n < delay + pulse_samples; ++n)
        {
          auto const t = (n - delay) / sample_rate;
          auto const turns = (chirp_rate * t - bandwidth) * t / 2 - 2 * range / wavelength;
          echoes(p, n) += cscalar_f(std::polar(1.0, 2 * pi * turns));
        }
      }
  clvsip::end_references(echoes);
  return echoes;
}

Matrix<cscalar_f> form_image(const_Matrix<cscalar_f> echoes)
{
  Domain<2> const size(pulses, samples);
  clvsip::Pulse_compression<> const compress(
      size, clvsip::chirp(pulse_samples, sample_rate, -bandwidth / 2, chirp_rate));
  Fftm<cscalar_f, cscalar_f, col, fft_fwd> const to_doppler(size, 1);
  Fftm<cscalar_f, cscalar_f, col, fft_inv> const to_track(size, 1.F / pulses);

  // Each Doppler bin looks at one angle from broadside.
  Vector<float> const sine =
      wavelength / 2 * freqswap(ramp(-0.5F, 1.F / pulses, pulses)) / track_step;
  Vector<float> const cosine = sqrt(1 - sq(sine));
  Vector<float> const versine = sq(sine) / (1 + cosine);
  Vector<float> const bins = ramp(0.F, 1.F, samples);
  auto const range = broadcast<1>(near_range + range_step * bins, size);

  auto const migration = range * broadcast<0>(versine / cosine, size) / range_step;
  Matrix<cscalar_f> const focusing =
      euler(-4 * pi / wavelength * range * broadcast<0>(versine, size));
  auto const spectrum = to_doppler(compress(echoes));
  return to_track(clvsip::interpolate_sinc(spectrum, broadcast<1>(bins, size) + migration) *
                  focusing);
}

/// Compares a cut through a target with the theory, at a hundred points to a sample.
bool is_focused(char const* axis, auto const& cut, double place, double step, double resolution)
{
  constexpr float fine = 0.01F;
  Vector<float> const places = ramp(static_cast<float>(place / step) - 4, fine, 801);
  Vector<float> const power = magsq(clvsip::interpolate_sinc(cut, places));
  Index<1> peak;
  auto const width = sumval(power >= maxval(power, peak) / 2) * fine * step;
  auto const error = places.get(peak[0]) * step - place;
  std::printf("  %s: %+.2f m from its place, %.2f m wide at -3 dB (theory %.2f)\n", axis, error,
              width, resolution);
  return std::abs(error) < 0.1 * resolution && std::abs(width / resolution - 1) < 0.05;
}

} // namespace

int main(int argc, char** argv)
try
{
  vsipl const library;
  if (argc > 2 || (argc == 2 && argv[1][0] == '-'))
    throw std::runtime_error("usage: sar [IMAGE.png]");
  auto const image = form_image(simulate());

  // The -3 dB width of a sinc, times the reciprocal of the bandwidth.
  constexpr double range_resolution = 0.886 * speed_of_light / (2 * bandwidth);
  constexpr double track_resolution = 0.886 * wavelength / (2 * beam_width);
  bool focused = true;
  for (auto const& [track, range] : targets)
  {
    std::printf("target %.1f m along the track, at %.1f m\n", track, range);
    auto const offset = range - near_range;
    focused &= is_focused("range", image.row(std::lround(track / track_step)), offset, range_step,
                          range_resolution);
    focused &= is_focused("track", image.col(std::lround(offset / range_step)), track, track_step,
                          track_resolution);
  }
  if (Index<2> peak; argc > 1)
  {
    // Range runs across, and the track down.
    Matrix<float> const decibels = 10.F * log10(magsq(image) / maxval(magsq(image), peak));
    clvsip::write_png(argv[1], decibels, {.low = -50});
  }
  return focused ? 0 : 1;
}
catch (std::exception const& error)
{
  std::fprintf(stderr, "sar: %s\n", error.what());
  return 1;
}
