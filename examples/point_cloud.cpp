// Takes the frames of a MIMO FMCW radar to ranges, speeds and angles, and prints them as CSV. Of
// all that it computes, only that list leaves the device.
//
//   point_cloud RECORDING [--pulses 128] [--samples 128] [--transmitters 2] [--slope 60e12]
//                         [--pulse-interval 184e-6]
//   point_cloud     simulates three targets, and checks the answer
//
// The recording is ci16, and gives its sample rate and frequency. Its channels are a line of
// virtual antennas, half a wavelength apart.

#include "command_line.hpp"

#include <clvsip/control.hpp>
#include <clvsip/files.hpp>
#include <clvsip/radar.hpp>
#include <vsip/random.hpp>

#include <numbers>

namespace
{

using namespace vsip;
using Sample = std::complex<std::int16_t>;

constexpr double pi = std::numbers::pi;
constexpr double speed_of_light = 299'792'458;

struct Radar
{
  length_type channels = 8;
  length_type transmitters = 2;
  length_type pulses = 128;
  length_type samples = 128;
  double sample_rate = 2.5e6;
  double slope = 60e12;
  double carrier = 77e9;
  /// From one chirp of a transmitter to its next.
  double pulse_interval = 184e-6;

  Domain<3> frame() const { return {channels, pulses, samples}; }
  float metres_per_bin() const { return speed_of_light * sample_rate / (2 * slope * samples); }
  float speed_per_bin() const { return speed_of_light / (2 * carrier * pulse_interval * pulses); }
};

struct Point
{
  float range;
  float speed;
  float azimuth_degrees;
  float snr_db;
};

class Point_finder
{
public:
  explicit Point_finder(Radar const& radar)
    : radar_(radar), range_doppler_(radar.frame()), detector_(range_doppler_.detector()),
      steering_(clvsip::steering_vectors(ramp(0.0, 0.5, radar.channels),
                                         pi / 180 * ramp(-90.0, double{step_degrees}, directions))),
      map_(radar.pulses, radar.samples), cube_(radar.channels, radar.pulses, radar.samples)
  {}

  /// Strongest first.
  std::vector<Point> operator()(const_Tensor<Sample> frame)
  {
    auto const table = table_of(frame);
    std::vector<Point> points;
    // Rows past the last detection have a level of minus infinity.
    for (index_type n = 0; n != most_points && table.get(n, 3) > -INFINITY; ++n)
      points.push_back({table.get(n, 0), table.get(n, 1), table.get(n, 2), table.get(n, 3)});
    return points;
  }

private:
  static constexpr length_type most_points = 128;
  static constexpr length_type directions = 721;
  static constexpr float step_degrees = 0.25F;

  /// Nothing here waits for the device.
  Matrix<float> table_of(const_Tensor<Sample> frame)
  {
    range_doppler_(Tensor<cscalar_f>(frame), map_, cube_);
    auto const found = detector_.strongest(map_, most_points);
    Matrix<cscalar_f> const snapshots =
        clvsip::compensate_doppler(clvsip::snapshots(cube_, found), found, radar_.transmitters);
    Vector<index_type> const direction(most_points);
    clvsip::max_along<1>(clvsip::bartlett(snapshots, steering_), direction);

    Matrix<float> table(most_points, 4);
    table.col(0) = radar_.metres_per_bin() * found.range_bin;
    table.col(1) = radar_.speed_per_bin() * found.doppler_bin;
    table.col(2) = step_degrees * direction - 90.F;
    table.col(3) = found.snr_db;
    return table;
  }

  Radar radar_;
  clvsip::Range_doppler range_doppler_;
  clvsip::Cfar_detector detector_;
  Matrix<cscalar_f> steering_;
  Matrix<float> map_;
  Tensor<cscalar_f> cube_;
};

void print(std::size_t frame, std::vector<Point> const& points)
{
  if (frame == 0)
    std::puts("frame,range_m,velocity_m_s,azimuth_deg,snr_db");
  for (auto const& point : points)
    std::printf("%zu,%.3f,%.3f,%.2f,%.2f\n", frame, point.range, point.speed, point.azimuth_degrees,
                point.snr_db);
}

void process(example::Command_line& words)
{
  Radar radar;
  radar.pulses = words.count("--pulses", 4096).value_or(radar.pulses);
  radar.samples = words.count("--samples", 4096).value_or(radar.samples);
  radar.transmitters = words.count("--transmitters", 64).value_or(radar.transmitters);
  radar.slope = words.number("--slope").value_or(radar.slope);
  radar.pulse_interval = words.number("--pulse-interval").value_or(radar.pulse_interval);
  auto const& path = words.files(1)[0];
  if (radar.slope < 1e3 || !(radar.pulse_interval > 0 && radar.pulse_interval < 1))
    throw std::invalid_argument("--slope is in Hz/s, as in 60e12, and --pulse-interval in seconds");

  clvsip::Recording recording(path, {.on_warning = example::print_warning});
  radar.channels = recording.channels();
  radar.sample_rate = recording.sample_rate().value_or(0);
  radar.carrier = recording.frequency().value_or(0);
  if (!recording.metadata().datatype.starts_with("ci16") || radar.sample_rate <= 0 ||
      radar.carrier <= 0)
    throw std::runtime_error(path + ": it must be ci16, and give its sample rate and frequency");

  Point_finder find_points(radar);
  Tensor<Sample> const frame(radar.channels, radar.pulses, radar.samples);
  std::size_t frames = 0;
  while (recording.read(frame) == radar.pulses * radar.samples)
    print(frames++, find_points(frame));
  if (frames == 0)
    throw std::runtime_error(path + ": it is shorter than one frame");
  if (recording.length() != frames * radar.pulses * radar.samples)
    example::print_warning(path + ": its last frame is incomplete, and is left out");
}

Tensor<Sample> simulated_frame(Radar const& radar, std::vector<Point> const& targets)
{
  auto const size = radar.frame();
  auto const antenna = ramp<length_type>(0, 1, radar.channels);
  auto const turn = antenna / (radar.channels / radar.transmitters);
  // In pulse intervals. Each transmitter waits for its turn.
  auto const time = clvsip::broadcast<1>(ramp(0.F, 1.F, radar.pulses), size) +
                    clvsip::broadcast<0>(turn / static_cast<float>(radar.transmitters), size);
  auto const sample = clvsip::broadcast<2>(ramp(0.F, 1.F, radar.samples), size);

  Tensor<cscalar_f> echoes(radar.channels, radar.pulses, radar.samples);
  clvsip::flatten(echoes) = 100.F * Rand<cscalar_f>(1).randn(echoes.size());
  for (float amplitude = 200; auto const& target : targets)
  {
    float const per_antenna = std::sin(target.azimuth_degrees * pi / 180) / 2;
    auto const turns = target.range / radar.metres_per_bin() / radar.samples * sample +
                       target.speed / radar.speed_per_bin() / radar.pulses * time +
                       per_antenna * clvsip::broadcast<0>(antenna, size);
    echoes += (amplitude /= 2) * euler(2 * std::numbers::pi_v<float> * turns);
  }
  return echoes;
}

bool finds_simulated_targets()
{
  Radar const radar;
  std::vector<Point> const targets{{2, 4.5F, 20, 0}, {3.5F, -3, -41, 0}, {5.2F, 1, 3, 0}};
  auto const frame = simulated_frame(radar, targets);
  Point_finder find_points(radar);
  find_points(frame);

  auto const before = clvsip::stats();
  auto const points = find_points(frame);
  auto const after = clvsip::stats();
  print(0, points);
  auto const launches = after.kernel_launches - before.kernel_launches;
  auto const downloaded = after.bytes_to_host - before.bytes_to_host;
  std::printf("A frame took %ju launches, and downloaded %ju bytes.\n", std::uintmax_t{launches},
              std::uintmax_t{downloaded});
  return std::ranges::equal(points, targets, [&](Point const& a, Point const& b) {
    return std::abs(a.range - b.range) < radar.metres_per_bin() &&
           std::abs(a.speed - b.speed) < radar.speed_per_bin() &&
           std::abs(a.azimuth_degrees - b.azimuth_degrees) < 1.5;
  });
}

} // namespace

int main(int argc, char** argv)
{
  return example::run(argc, argv,
                      {"point_cloud",
                       "RECORDING [--pulses N] [--samples N] [--transmitters N] [--slope HZ/S] "
                       "[--pulse-interval S]",
                       process, finds_simulated_targets});
}
