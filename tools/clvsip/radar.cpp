// clvsip radar

#include "frames.hpp"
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

constexpr length_type longest_replica = 1 << 24;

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

void warn_of_leftovers(Radar_setup const& setup)
{
  auto const& recording = setup.recording;
  if (recording.length() / setup.frame_length() >= setup.frames.end)
    return;
  if (auto const left = recording.length() % setup.frame_length();
      left == 0 && recording.truncated())
    warn(setup.arguments.recording, "the data is cut short after its last whole frame");
  else if (left != 0)
    warn(setup.arguments.recording,
         fmt::format("{}the last frame has {} of {} samples and is left out",
                     recording.truncated() ? "the data is cut short; " : "", left,
                     setup.frame_length()));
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

clvsip::Range_doppler plan_maps(Radar_setup const& setup, const_Vector<cscalar_f> replica)
{
  auto const& arguments = setup.arguments;
  auto options = arguments.processing;
  options.real_samples = !setup.recording.is_complex();
  options.range_gates = arguments.mode == Mode::gates;
  return arguments.replica ? clvsip::Range_doppler(setup.frame_size(), replica, options)
                           : clvsip::Range_doppler(setup.frame_size(), options);
}

void process_frames(Radar_setup& setup, const_Vector<cscalar_f> replica, Radar_outputs& outputs)
{
  auto const& arguments = setup.arguments;
  auto& recording = setup.recording;
  auto range_doppler = plan_maps(setup, replica);
  auto detect = range_doppler.detector(arguments.cfar);
  if (arguments.levels.dbfs)
    setup.scale.levels.full_scale = range_doppler.gain() * std::pow(recording.full_scale(), 2);
  auto const ranges = range_doppler.map_size()[1].length();
  Matrix<scalar_f> map(arguments.pulses, ranges);
  Tensor<cscalar_f> cube(setup.finds_angles() ? recording.channels() : 0, arguments.pulses, ranges);
  auto const find_directions =
      setup.finds_angles() ? std::optional(Direction_finder(setup.array)) : std::nullopt;

  Frame_reader reader(recording, arguments.pulses, arguments.samples);
  auto const [first, end] = setup.frames;
  recording.skip(std::min(first, Stretch::endless / setup.frame_length()) * setup.frame_length());
  for (auto n = first; n != end && !Interrupt::requested() && reader.read() == setup.frame_length();
       ++n)
  {
    if (setup.has_gates_for_channels)
      range_doppler(reader.frame().transpose<2, 1, 0>(), map);
    else if (find_directions)
      range_doppler(reader.frame(), map, cube);
    else
      range_doppler(reader.frame(), map);
    if (auto const found = search(detect, map))
      outputs.add(n, map, *found,
                  find_directions ? (*find_directions)(cube, *found) : std::vector<Direction>());
    else
      outputs.skip(n);
  }
}

/// Fails unless the recording gave all that was asked for.
void check_results(Radar_setup const& setup, Radar_outputs const& outputs)
{
  setup.check_length();
  if (outputs.frames() == 0)
    fail("{}: every frame was skipped; is the format right?",
         input_name(setup.arguments.recording.path));
  if (outputs.lacks_map())
    fail("{} is not written, because frame {} was skipped; choose another with --map-frame",
         *setup.arguments.map, setup.map_frame);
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

void run_radar(Radar_arguments const& given)
{
  // Whatever can be wrong with the arguments is found before the slow step of planning.
  Radar_setup setup(given);
  clvsip::chosen_device(); // small frames would never notice a device that is not there
  auto const& arguments = setup.arguments;
  auto& recording = setup.recording;
  Radar_outputs outputs(setup);
  auto const replica = arguments.replica ? read_replica(arguments) : Vector<cscalar_f>(0);

  Interrupt const interrupt(recording);
  try
  {
    process_frames(setup, replica, outputs);
    if (!Interrupt::requested())
      check_results(setup, outputs);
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
  warn_of_leftovers(setup);
}

} // namespace tool
