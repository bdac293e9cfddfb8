// The subcommands. Each throws if it fails.
#pragma once

#include <clvsip/metadata.hpp>
#include <clvsip/radar.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tool
{

void list_devices();
/// A line that says whether the tuning file is in use. There must be a device.
std::string tuning_text();

struct Input_arguments
{
  std::string path;
  clvsip::Recording_options options;
  // In seconds.
  std::optional<double> start;
  std::optional<double> duration;
};

struct Level_arguments
{
  bool dbfs = false;
  /// Without its full scale, which depends on the recording.
  clvsip::Level_scale scale;
};

struct Info_arguments
{
  Input_arguments recording;
  bool levels = false;
  bool dbfs = false;
};

void run_info(Info_arguments const&);

enum class Taper : std::uint8_t { hann, hamming, none };

struct Spectrum_arguments
{
  static constexpr std::size_t greatest_size = 1 << 22;

  Input_arguments recording;
  /// None means the sum of all.
  std::optional<std::size_t> channel;
  std::size_t size = 1024;
  std::optional<std::size_t> overlap;
  Taper window = Taper::hann;
  bool spectrogram = false;
  std::optional<std::size_t> rows;
  std::optional<double> sample_rate;

  Level_arguments levels;
  std::optional<std::string> png;
  std::optional<std::string> csv;
  std::optional<std::string> npy;
};

void run_spectrum(Spectrum_arguments const&);

enum class Mode : std::uint8_t { fmcw, pulse, gates };

struct Radar_arguments
{
  Input_arguments recording;
  std::optional<std::string> config;
  Mode mode = Mode::fmcw;
  // Each is 0 unless it is given.
  std::size_t pulses = 0;
  std::size_t samples = 0;
  std::optional<std::string> replica;
  clvsip::Recording_options replica_options;
  clvsip::Range_doppler_options processing;
  clvsip::Cfar_options cfar;

  // In SI units.
  std::optional<double> sample_rate;
  std::optional<double> slope;
  std::optional<double> carrier;
  std::optional<double> pulse_interval;
  std::optional<double> gate_spacing;
  double first_gate = 0;

  std::optional<std::string> antennas;
  std::optional<std::size_t> transmitters;

  Level_arguments levels;
  std::optional<std::string> csv;
  std::optional<std::string> map;
  std::optional<std::uint64_t> map_frame;
};

void run_radar(Radar_arguments const&);

/// The elements in an input that is timed.
inline constexpr std::size_t least_size = 1 << 8;
inline constexpr std::size_t greatest_size = 1 << 28;

struct Bench_arguments
{
  /// None means all.
  std::vector<std::string> kinds;
  std::size_t max_size = 1 << 24;
  std::optional<std::string> json;
  std::optional<std::string> plots;
};

void run_bench(Bench_arguments const&);

struct Tune_arguments
{
  std::size_t max_size = 1 << 24;
  bool check = false;
  bool keep_shapes = false;
  /// For a child of the search, the kernels that it times.
  std::string trial;
  /// For `check`. None means all.
  std::vector<std::string> operations;
};

std::vector<std::string> checked_operations();

void run_tune(Tune_arguments const&);

void run_check();

} // namespace tool
