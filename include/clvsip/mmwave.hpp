// The configuration files of TI's mmWave SDK. See docs/angles.md.
#pragma once

#include <clvsip/metadata.hpp>

#include <array>
#include <filesystem>

namespace clvsip
{

/// In SI units. A frame is `channels()` x `pulses` x `samples`.
struct Mmwave_config
{
  std::size_t channels() const { return transmitters * receivers; }

  std::size_t receivers;
  /// The turns that the transmitters take before the first comes again.
  std::size_t transmitters;
  std::size_t pulses;
  std::size_t samples;
  double sample_rate;
  double slope;
  /// In the middle of a chirp's samples.
  double carrier;
  /// From one chirp of a channel to its next.
  double pulse_interval;
  double frame_interval;
  /// How a DCA1000 stores the samples, for Recording_options::if_bare.
  Bare_samples capture;
  /// Each channel's virtual antenna on TI's usual evaluation boards, as x, y and z in wavelengths.
  /// Empty if the file is for another kind of board.
  std::vector<std::array<double, 3>> antennas;
};

/// Throws std::runtime_error, with the line, if the file is malformed or its chirps are not all
/// alike.
Mmwave_config read_mmwave_config(std::filesystem::path const&, Warning_handler const& = {});

} // namespace clvsip
