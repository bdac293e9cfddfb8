// What the options, a configuration file and the recording together say about a radar.
#pragma once

#include "input.hpp"

#include <clvsip/mmwave.hpp>

namespace tool
{

struct Array
{
  bool has_width() const { return spreads_along(0); }
  bool has_height() const { return spreads_along(2); }

  /// For each channel: x to the right, y ahead and z up, in wavelengths.
  std::vector<std::array<double, 3>> antennas = {};
  /// That take turns.
  std::size_t transmitters = 1;
  /// Whether a nearer antenna has a lower phase, as in a beat signal.
  bool is_mirrored = false;

private:
  bool spreads_along(int axis) const
  {
    return std::ranges::any_of(antennas,
                               [&](auto const& at) { return at[axis] != antennas[0][axis]; });
  }
};

class Radar_setup
{
public:
  /// Fails if the arguments do not agree with each other, or with the files.
  explicit Radar_setup(Radar_arguments);

  /// Of each channel of the recording.
  std::uint64_t frame_length() const { return arguments.pulses * arguments.samples; }
  /// Channels x pulses x samples, as they are processed.
  vsip::Domain<3> frame_size() const;
  bool finds_angles() const { return array.has_width() || array.has_height(); }
  /// Fails unless the recording has the frames that are asked for. Its length must be known.
  void check_length() const;

  std::optional<clvsip::Mmwave_config> config;
  /// Whether the recording's channels are range gates, and each pulse is one sample of them.
  bool has_gates_for_channels;
  /// With the values from the configuration.
  Radar_arguments arguments;
  clvsip::Recording recording;
  clvsip::Map_scale scale;
  Array array;
  Stretch frames;
  std::uint64_t map_frame;
};

} // namespace tool
