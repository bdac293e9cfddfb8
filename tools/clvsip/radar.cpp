// clvsip radar

#include "commands.hpp"
#include "console.hpp"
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

template <typename... Values>
[[noreturn]] void fail(fmt::format_string<Values...> message, Values&&... values)
{
  throw std::runtime_error(fmt::format(message, std::forward<Values>(values)...));
}

void check_mode(Radar_arguments const& arguments)
{
  bool const pulsed = arguments.mode == Mode::pulse;
  if (pulsed && !arguments.replica)
    fail("--mode pulse needs --replica FILE, the transmitted pulse");
  if (!pulsed && arguments.replica)
    fail("--replica is for --mode pulse");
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
    return option_or_metadata("--sample-rate", arguments.sample_rate, "core:sample_rate",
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
    auto const wavelength =
        speed_of_light /
        option_or_metadata("--carrier", arguments.carrier, "core:frequency", recording.frequency());
    // As a target recedes, the phase of its echo falls and that of its beat signal rises.
    scale.velocity =
        (pulsed ? -1 : 1) * wavelength / (2 * *arguments.pulse_interval * arguments.pulses);
  }
  return scale;
}

Vector<cscalar_f> read_replica(std::string const& path)
{
  clvsip::Recording recording(path);
  if (recording.channels() != 1)
    fail("{}: a replica has one channel, not {}", path, recording.channels());
  if (recording.truncated())
    fail("{}: the replica is cut short after {} samples", path, recording.length());
  if (recording.length() == 0)
    fail("{}: the replica has no samples", path);
  Vector<cscalar_f> replica(recording.length());
  recording.read(replica);
  return replica;
}

std::uint64_t count_frames(Radar_arguments const& arguments, clvsip::Recording const& recording)
{
  auto const frames = recording.length() / arguments.pulses / arguments.samples;
  if (frames == 0)
    fail("{}: it has {} samples in each channel, too few for one frame of {} pulses x {} samples",
         arguments.recording, recording.length(), arguments.pulses, arguments.samples);
  if (arguments.map_frame >= frames)
    fail("--map-frame is {}, but the last frame is {}", arguments.map_frame, frames - 1);
  return frames;
}

void warn_of_leftovers(Radar_arguments const& arguments, clvsip::Recording const& recording)
{
  auto const frame_length = arguments.pulses * arguments.samples;
  if (auto const left = recording.length() % frame_length; left != 0 || recording.truncated())
    complain(fmt::format(
        "warning: {}: {}the last frame has {} of {} samples and is left out", arguments.recording,
        recording.truncated() ? "the data is cut short; " : "", left, frame_length));
}

} // namespace

void run_radar(Radar_arguments const& arguments)
{
  // Whatever can be wrong with the arguments is found before the slow step of planning.
  check_mode(arguments);
  clvsip::chosen_device(); // small frames would never notice a device that is not there
  clvsip::Recording recording(arguments.recording);
  auto const frames = count_frames(arguments, recording);
  auto const scale = scale_of(arguments, recording);
  bool const prints_csv = arguments.csv == "-";
  std::optional<clvsip::Output_file> csv_file;
  if (arguments.csv && !prints_csv)
    csv_file.emplace(*arguments.csv);

  Domain<3> const size(recording.channels(), arguments.pulses, arguments.samples);
  clvsip::Cfar_detector detect(Domain<2>(size[1], size[2]), arguments.cfar);
  auto range_doppler =
      arguments.replica
          ? clvsip::Range_doppler(size, read_replica(*arguments.replica), arguments.processing)
          : clvsip::Range_doppler(size, arguments.processing);
  Tensor<cscalar_f> frame(recording.channels(), arguments.pulses, arguments.samples);
  Matrix<scalar_f> map(arguments.pulses, arguments.samples);

  Report const csv(Report::Style::csv, scale);
  Report const shown(prints_csv ? Report::Style::csv : Report::Style::table, scale);
  std::uint64_t total = 0;
  for (std::uint64_t n = 0; n != frames; ++n)
  {
    recording.read(frame);
    range_doppler(frame, map);
    std::vector<clvsip::Detection> detections;
    try
    {
      detections = detect(map);
    }
    catch (computation_error const& error)
    {
      fail("{}: frame {}: {}", arguments.recording, n, error.what());
    }
    total += detections.size();

    if (arguments.map && n == arguments.map_frame)
      clvsip::write_map_png(*arguments.map, map, detections, scale);
    if (csv_file)
      csv_file->write((n == 0 ? csv.header() : "") + csv.rows(n, detections));
    print((n == 0 ? shown.header() : "") + shown.rows(n, detections));
  }

  if (!prints_csv)
    print(fmt::format("{} detection{} in {} frame{}\n", total, total == 1 ? "" : "s", frames,
                      frames == 1 ? "" : "s"));
  if (csv_file)
    csv_file->commit();
  warn_of_leftovers(arguments, recording);
}

} // namespace tool
