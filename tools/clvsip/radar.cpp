// clvsip radar

#include "commands.hpp"
#include "console.hpp"
#include "input.hpp"
#include "interrupt.hpp"
#include "radar_outputs.hpp"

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
  if (!std::ranges::all_of(samples, [](cscalar_f x) { return std::isfinite(abs(x)); }))
    fail("{}: a sample of the replica is NaN or infinite", name);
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

/// None if the map is not finite.
std::optional<std::vector<clvsip::Detection>> search(clvsip::Cfar_detector& detect,
                                                     const_Matrix<scalar_f> map)
try
{
  return detect(map);
}
catch (computation_error const&)
{
  return std::nullopt;
}

void process_frames(Radar_arguments const& arguments, clvsip::Recording& recording,
                    const_Vector<cscalar_f> replica, Radar_outputs& outputs)
{
  Domain<3> const size(recording.channels(), arguments.pulses, arguments.samples);
  auto processing = arguments.processing;
  processing.real_samples = !recording.is_complex();
  auto range_doppler = arguments.replica ? clvsip::Range_doppler(size, replica, processing)
                                         : clvsip::Range_doppler(size, processing);
  auto detect = range_doppler.detector(arguments.cfar);
  Tensor<cscalar_f> frame(recording.channels(), arguments.pulses, arguments.samples);
  Matrix<scalar_f> map(arguments.pulses, range_doppler.map_size()[1].length());

  for (std::uint64_t n = 0;
       !Interrupt::requested() && recording.read(frame) == arguments.pulses * arguments.samples;
       ++n)
  {
    range_doppler(frame, map);
    if (auto const detections = search(detect, map))
      outputs.add(n, map, *detections);
    else
      outputs.skip(n);
  }
}

/// Fails unless the whole recording gave all that was asked for.
void check_results(Radar_arguments const& arguments, clvsip::Recording const& recording,
                   Radar_outputs const& outputs)
{
  check_length(arguments, recording);
  if (outputs.frames() == 0)
    fail("{}: every frame was skipped; is the format right?", input_name(arguments.recording.path));
  if (outputs.lacks_map())
    fail("{} is not written, because frame {} was skipped; choose another with --map-frame",
         *arguments.map, arguments.map_frame);
}

/// A signal may break the output or the input, and is then the cause to report.
void end_if_interrupted(Radar_arguments const& arguments, Radar_outputs const& outputs)
{
  if (!Interrupt::requested())
    return;
  if (outputs.lacks_map() || !outputs.kept().empty())
    warn(arguments.recording,
         fmt::format("interrupted{}{}", outputs.lacks_map() ? " with no map" : "", outputs.kept()));
  Interrupt::pass_on();
}

} // namespace

void run_radar(Radar_arguments const& arguments)
{
  // Whatever can be wrong with the arguments is found before the slow step of planning.
  check_mode(arguments);
  clvsip::chosen_device(); // small frames would never notice a device that is not there
  auto recording = open_recording(arguments);
  Radar_outputs outputs(arguments, recording, scale_of(arguments, recording));
  auto const replica = arguments.replica ? read_replica(arguments) : Vector<cscalar_f>(0);

  Interrupt const interrupt(recording);
  try
  {
    process_frames(arguments, recording, replica, outputs);
    if (!Interrupt::requested())
      check_results(arguments, recording, outputs);
  }
  catch (std::exception const& error)
  {
    outputs.commit();
    end_if_interrupted(arguments, outputs);
    if (outputs.kept().empty())
      throw;
    fail("{}{}", error.what(), outputs.kept());
  }
  outputs.commit();
  warn_of_breaks(arguments.recording, recording);
  end_if_interrupted(arguments, outputs);
  outputs.print_summary();
  warn_of_leftovers(arguments, recording);
}

} // namespace tool
