#include "loops/timing.hpp"

#include "measure/job.hpp"
#include "measure/plain.hpp"

#include <clvsip/control.hpp>

#include <fmt/format.h>

#include <sstream>

namespace loops
{
namespace
{

using measure::seconds_of;

/// Placement settles within three repetitions, and the fourth may still build a kernel.
constexpr int warm_up_frames = 4;
constexpr std::size_t fewest_frames = 3;
constexpr std::size_t most_frames = 41;
/// Slow work gets fewer frames.
constexpr double enough_seconds = 0.15;

double median(std::vector<double> values)
{
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

struct Frame
{
  double seconds = 0;
  double loop_seconds = 0;
  std::uint64_t launches = 0;
};

/// The time leaves out the host's own copies, which are the same under all settings.
Frame run_frame(Program const& program, bool writes, std::vector<float>* output)
{
  Frame frame;
  double own_seconds = 0;
  auto const launches = clvsip::stats().kernel_launches;
  auto const write = [&](std::span<float> to) {
    own_seconds += seconds_of([&] {
      std::copy_n(measure::plain::random_floats(0, to.size()).as<float>(), to.size(), to.begin());
    });
  };
  auto const read = [&](std::span<float const> from) {
    own_seconds += seconds_of([&] { output->assign(from.begin(), from.end()); });
  };
  frame.seconds = seconds_of([&] {
    if (writes)
      program.write_input(write);
    frame.loop_seconds = seconds_of(program.loop);
    if (output)
      program.read_output(read);
    clvsip::sync();
  });
  frame.seconds -= own_seconds;
  frame.launches = clvsip::stats().kernel_launches - launches;
  return frame;
}

void summarise(std::span<float const> output, Timing& timing)
{
  double sum = 0;
  double energy = 0;
  for (std::size_t i = 0; i != output.size(); ++i)
  {
    double const value = output[i];
    sum += value * (2 * static_cast<int>(measure::plain::random_bits(i) & 1) - 1);
    energy += value * value;
  }
  timing.checksum = sum / std::sqrt(output.size());
  timing.root_mean_square = std::sqrt(energy / output.size());
}

} // namespace

bool Timing::agrees_with(Timing const& other) const
{
  auto const tolerance = 1e-5 * other.root_mean_square;
  return std::abs(checksum - other.checksum) < tolerance &&
         std::abs(root_mean_square - other.root_mean_square) < tolerance;
}

Timing time_frames(Program const& program, bool host_io)
{
  Timing timing;
  std::vector<float> output;
  auto* const each_output = host_io ? &output : nullptr;
  run_frame(program, true, each_output);
  timing.second_frame_seconds = run_frame(program, host_io, each_output).seconds;
  for (int frame = 2; frame != warm_up_frames; ++frame)
    run_frame(program, host_io, each_output);

  std::vector<double> seconds;
  std::vector<double> loop_seconds;
  double spent = 0;
  while (seconds.size() < fewest_frames || (seconds.size() < most_frames && spent < enough_seconds))
  {
    auto const frame = run_frame(program, host_io, each_output);
    spent += seconds.emplace_back(frame.seconds);
    loop_seconds.push_back(frame.loop_seconds);
    timing.launches = std::max(timing.launches, frame.launches);
  }
  timing.seconds = median(seconds);
  timing.loop_seconds = median(loop_seconds);
  if (host_io)
    summarise(output, timing);
  else
    program.read_output([&](std::span<float const> values) { summarise(values, timing); });
  return timing;
}

std::string to_line(Timing const& t)
{
  return fmt::format("{} {} {} {} {} {}", t.seconds, t.loop_seconds, t.second_frame_seconds,
                     t.launches, t.checksum, t.root_mean_square);
}

Timing from_line(std::string const& line)
{
  // A checksum that is not a number leaves zeros, which agree with nothing.
  Timing t;
  std::istringstream(line) >> t.seconds >> t.loop_seconds >> t.second_frame_seconds >> t.launches >>
      t.checksum >> t.root_mean_square;
  return t;
}

} // namespace loops
