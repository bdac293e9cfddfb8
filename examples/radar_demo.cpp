// Simulates a pulsed radar that sees four moving targets, each weaker than the noise and far weaker
// than the ground clutter, and finds them again.
// Usage: radar_demo [PICTURE.png]

#include <clvsip/control.hpp>
#include <clvsip/radar.hpp>
#include <vsip/initfin.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <numbers>
#include <random>

using namespace vsip;

namespace
{

constexpr double speed_of_light = 299'792'458;
constexpr double wavelength = 0.03;
constexpr double sample_rate = 10e6;
constexpr double bandwidth = 8e6;
constexpr double pulse_interval = 100e-6;
constexpr length_type channels = 4;
constexpr length_type pulses = 64;
constexpr length_type samples = 384;
constexpr length_type chirp_samples = 128;

constexpr double range_per_bin = speed_of_light / (2 * sample_rate);
/// A target that recedes has a negative Doppler shift.
constexpr double velocity_per_bin = -wavelength / (2 * pulse_interval * pulses);

struct Target
{
  double range;
  double velocity;
  /// In one sample, over the noise.
  double level_db;
};

constexpr std::array<Target, 4> targets{
    {{900, 35, -2}, {1650, -52, -6}, {2700, 12, -4}, {3450, -21, -8}}};

/// A linear sweep across the band. `n` counts samples, and need not be whole.
complex<double> chirp(double n)
{
  if (n < 0 || n >= chirp_samples)
    return 0;
  auto const from_middle = n - chirp_samples / 2.0;
  return polar(1.0, std::numbers::pi * bandwidth / sample_rate * from_middle * from_middle /
                        chirp_samples);
}

void add_echo(Tensor<cscalar_f> frame, Target const& target)
{
  auto const amplitude = std::pow(10, target.level_db / 20);
  for (index_type pulse = 0; pulse != pulses; ++pulse)
  {
    auto const range = target.range + target.velocity * pulse_interval * pulse;
    auto const phasor = polar(amplitude, -4 * std::numbers::pi * range / wavelength);
    for (index_type n = 0; n != samples; ++n)
      for (index_type channel = 0; channel != channels; ++channel)
        frame(channel, pulse, n) += cscalar_f(phasor * chirp(n - range / range_per_bin));
  }
}

Tensor<cscalar_f> simulate()
{
  std::mt19937 random(1);
  std::normal_distribution<scalar_f> noise(0, std::sqrt(0.5F));
  Tensor<cscalar_f> frame(channels, pulses, samples);
  for (index_type channel = 0; channel != channels; ++channel)
    for (index_type pulse = 0; pulse != pulses; ++pulse)
      for (index_type n = 0; n != samples; ++n)
        frame(channel, pulse, n) = cscalar_f{noise(random), noise(random)};

  for (double const range : {300, 1200, 2650})
    add_echo(frame, {.range = range, .velocity = 0, .level_db = 30});
  for (auto const& target : targets)
    add_echo(frame, target);
  clvsip::end_references(frame);
  return frame;
}

/// Prints each target beside its detection, and says whether the two lists agree.
bool compare(std::vector<clvsip::Detection> const& detections)
{
  std::puts("      planted                 found\n"
            "range m  speed m/s    range m  speed m/s  SNR dB");
  std::size_t matches = 0;
  for (auto const& target : targets)
  {
    auto const found = std::ranges::find_if(detections, [&](clvsip::Detection const& detection) {
      return std::abs(detection.range_bin - target.range / range_per_bin) < 1 &&
             std::abs(detection.doppler_bin - target.velocity / velocity_per_bin) < 1;
    });
    std::printf("%7.0f  %+9.1f    ", target.range, target.velocity);
    if (found == detections.end())
      std::puts(" missed");
    else
      std::printf("%7.0f  %+9.1f  %6.1f\n", found->range_bin * range_per_bin,
                  found->doppler_bin * velocity_per_bin, found->snr_db);
    matches += found != detections.end();
  }
  std::printf("\nFound %zu of %zu targets, with %zu false alarms. A bin is %.0f m by %.1f m/s.\n",
              matches, targets.size(), detections.size() - matches, range_per_bin,
              -velocity_per_bin);
  return matches == targets.size() && matches == detections.size();
}

} // namespace

int main(int argc, char** argv)
try
{
  vsipl const library(argc, argv);
  auto const device = clvsip::chosen_device();
  std::printf("Device: %s\n", device ? device->name.c_str() : "none, so the CPU backend");
  std::printf("Frame:  %zu channels x %zu pulses x %zu samples\n\n", channels, pulses, samples);

  Vector<cscalar_f> replica(chirp_samples);
  for (index_type n = 0; n != chirp_samples; ++n)
    replica.put(n, cscalar_f(chirp(n)));
  clvsip::Range_doppler range_doppler(Domain<3>(channels, pulses, samples), replica,
                                      {.range_window = clvsip::Window::hann});
  auto detect = range_doppler.detector({.threshold_db = 13});

  Matrix<scalar_f> map(pulses, samples);
  range_doppler(simulate(), map);
  auto const detections = detect(map);

  bool const agree = compare(detections);
  auto const launches = clvsip::stats().kernel_launches;
  std::printf("Kernel launches: %ju%s\n", std::uintmax_t{launches},
              device && launches == 0 ? ", as work this small runs on the CPU backend" : "");
  if (argc > 1)
  {
    clvsip::write_map_png(argv[1], map, detections, {range_per_bin, velocity_per_bin});
    std::printf("Picture: %s\n", argv[1]);
  }
  return agree ? 0 : 1;
}
catch (std::exception const& error)
{
  std::fprintf(stderr, "radar_demo: %s\n", error.what());
  return 1;
}
