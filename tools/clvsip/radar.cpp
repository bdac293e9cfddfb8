// clvsip radar

#include "commands.hpp"
#include "console.hpp"
#include "input.hpp"
#include "report.hpp"

#include <clvsip/control.hpp>
#include <clvsip/files.hpp>

#include <fmt/format.h>

namespace tool
{
namespace
{

using namespace vsip;

constexpr double speed_of_light = 299'792'458;
constexpr length_type longest_replica = 1 << 24;
constexpr std::uint64_t largest_frame = std::uint64_t{1} << 32;

void check_mode(Radar_arguments const& arguments)
{
  bool const pulsed = arguments.mode == Mode::pulse;
  if (pulsed && !arguments.replica)
    fail("--mode pulse needs --replica FILE, the transmitted pulse");
  if (!pulsed && arguments.replica)
    fail("--replica is for --mode pulse");
  if (arguments.replica == "-" && arguments.recording.path == "-")
    fail("standard input cannot be both the recording and the replica");
  if (arguments.map == "-")
    fail("only --csv takes - for standard output");
  if (pulsed && arguments.slope)
    fail("--slope is for --mode fmcw");
  if (!pulsed && arguments.sample_rate && !arguments.slope)
    fail("--sample-rate gives the range in --mode fmcw only with --slope");
}

double option_or_metadata(char const* option, std::optional<double> given, char const* field,
                          std::optional<double> recorded)
{
  if (!given && recorded.value_or(0) <= 0)
    fail("{} is needed, because the recording gives no positive {}", option, field);
  return given ? *given : *recorded;
}

/// Metadata completes the options, but alone it adds no column.
clvsip::Map_scale scale_of(Radar_arguments const& arguments, clvsip::Recording const& recording)
{
  auto const sample_rate = [&] {
    return option_or_metadata("--sample-rate", arguments.sample_rate, "sample rate",
                              recording.sample_rate());
  };
  bool const pulsed = arguments.mode == Mode::pulse;

  clvsip::Map_scale scale;
  if (arguments.slope)
    scale.range = speed_of_light * sample_rate() / (2 * *arguments.slope * arguments.samples);
  if (pulsed && (arguments.sample_rate || (arguments.pulse_interval && recording.sample_rate())))
    scale.range = speed_of_light / (2 * sample_rate());
  if (arguments.pulse_interval)
  {
    auto const wavelength = speed_of_light / option_or_metadata("--carrier", arguments.carrier,
                                                                "frequency", recording.frequency());
    // As a target recedes, the phase of its echo falls and that of its beat signal rises.
    scale.velocity =
        (pulsed ? -1 : 1) * wavelength / (2 * *arguments.pulse_interval * arguments.pulses);
  }
  return scale;
}

Vector<cscalar_f> read_replica(Radar_arguments const& arguments)
{
  clvsip::Recording recording(*arguments.replica, arguments.replica_options);
  check_outputs(recording, {arguments.csv, arguments.map});
  auto const name = input_name(*arguments.replica);
  if (recording.channels() != 1)
    fail("{}: a replica has one channel, not {}", name, recording.channels());

  // A pipe does not tell its length.
  std::vector<cscalar_f> samples;
  Vector<cscalar_f> part(4096);
  while (auto const count = recording.read(part))
  {
    for (index_type n = 0; n != count; ++n)
      samples.push_back(part.get(n));
    if (samples.size() > longest_replica)
      fail("{}: the replica has more than {} samples, which is the limit", name, longest_replica);
  }
  if (recording.truncated())
    fail("{}: the replica is cut short after {} samples", name, samples.size());
  if (samples.empty())
    fail("{}: the replica has no samples", name);
  Vector<cscalar_f> replica(samples.size());
  for (index_type n = 0; n != samples.size(); ++n)
    replica.put(n, samples[n]);
  return replica;
}

/// The recording's length must be known.
void check_length(Radar_arguments const& arguments, clvsip::Recording const& recording)
{
  auto const frames = recording.length() / arguments.pulses / arguments.samples;
  if (frames == 0)
    fail("{}: it has {} samples in {}{}, too few for one frame of {} pulses x {} samples",
         input_name(arguments.recording.path), recording.length(),
         counted(recording.channels(), "channel"), recording.truncated() ? " and is cut short" : "",
         arguments.pulses, arguments.samples);
  if (arguments.map_frame >= frames)
    fail("--map-frame is {}, but the last frame is {}", arguments.map_frame, frames - 1);
}

clvsip::Recording open_recording(Radar_arguments const& arguments)
{
  auto options = arguments.recording.options;
  options.samples_per_pulse = arguments.samples;
  options.pulses_per_frame = arguments.pulses;
  clvsip::Recording recording(arguments.recording.path, options);
  check_outputs(recording, {arguments.csv, arguments.map});
  if (recording.length_known())
    check_length(arguments, recording);
  if (arguments.pulses > largest_frame / recording.channels() / arguments.samples)
    fail("a frame of {} x {} pulses x {} samples is over the limit of 2^32 values",
         counted(recording.channels(), "channel"), arguments.pulses, arguments.samples);
  return recording;
}

void warn_of_leftovers(Radar_arguments const& arguments, clvsip::Recording const& recording)
{
  auto const frame_length = arguments.pulses * arguments.samples;
  if (auto const left = recording.length() % frame_length; left == 0 && recording.truncated())
    warn(arguments.recording, "the data is cut short after its last whole frame");
  else if (left != 0)
    warn(arguments.recording,
         fmt::format("{}the last frame has {} of {} samples and is left out",
                     recording.truncated() ? "the data is cut short; " : "", left, frame_length));
}

} // namespace

void run_radar(Radar_arguments const& arguments)
{
  // Whatever can be wrong with the arguments is found before the slow step of planning.
  check_mode(arguments);
  clvsip::chosen_device(); // small frames would never notice a device that is not there
  auto recording = open_recording(arguments);
  auto const scale = scale_of(arguments, recording);
  bool const prints_csv = arguments.csv == "-";
  std::optional<clvsip::Output_file> csv_file;
  if (arguments.csv && !prints_csv)
    csv_file.emplace(*arguments.csv);

  Domain<3> const size(recording.channels(), arguments.pulses, arguments.samples);
  auto cfar = arguments.cfar;
  cfar.looks = recording.channels();
  // The noise fades along the last lags of a correlation, so those cannot train the first.
  cfar.range_wraps = !(cfar.false_alarm_rate && arguments.mode == Mode::pulse);
  clvsip::Cfar_detector detect(Domain<2>(size[1], size[2]), cfar);
  auto range_doppler =
      arguments.replica ? clvsip::Range_doppler(size, read_replica(arguments), arguments.processing)
                        : clvsip::Range_doppler(size, arguments.processing);
  Tensor<cscalar_f> frame(recording.channels(), arguments.pulses, arguments.samples);
  Matrix<scalar_f> map(arguments.pulses, arguments.samples);

  Report const csv(Report::Style::csv, scale);
  Report const shown(prints_csv ? Report::Style::csv : Report::Style::table, scale);
  std::uint64_t total = 0;
  std::uint64_t n = 0;
  auto const frame_length = arguments.pulses * arguments.samples;
  for (Progress progress(recording); recording.read(frame) == frame_length; ++n)
  {
    range_doppler(frame, map);
    std::vector<clvsip::Detection> detections;
    try
    {
      detections = detect(map);
    }
    catch (computation_error const& error)
    {
      fail("{}: frame {}: {}", input_name(arguments.recording.path), n, error.what());
    }
    total += detections.size();

    if (arguments.map && n == arguments.map_frame)
      clvsip::write_map_png(*arguments.map, map, detections, scale);
    if (csv_file)
      csv_file->write((n == 0 ? csv.header() : "") + csv.rows(n, detections));
    progress.print_above((n == 0 ? shown.header() : "") + shown.rows(n, detections));
    progress.advance(frame_length);
  }
  check_length(arguments, recording);

  if (!prints_csv)
    print(fmt::format("{} in {}{}\n", counted(total, "detection"), counted(n, "frame"),
                      of_channels(recording.channels())));
  if (csv_file)
    csv_file->commit();
  warn_of_breaks(arguments.recording, recording);
  warn_of_leftovers(arguments, recording);
}

} // namespace tool
