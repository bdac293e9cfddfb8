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
};

struct Info_arguments
{
  Input_arguments recording;
  bool levels = false;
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

  std::optional<std::string> png;
  std::optional<std::string> csv;
  std::optional<std::string> npy;
};

void run_spectrum(Spectrum_arguments const&);

enum class Mode : std::uint8_t { fmcw, pulse };

struct Radar_arguments
{
  Input_arguments recording;
  Mode mode = Mode::fmcw;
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

  std::optional<std::string> csv;
  std::optional<std::string> map;
  std::uint64_t map_frame = 0;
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
  /// For `check`. None means all.
  std::vector<std::string> operations;
};

std::vector<std::string> checked_operations();

void run_tune(Tune_arguments const&);

} // namespace tool
