// How the frames of a loop are timed and checked.
#pragma once

#include "loops/forms.hpp"

#include <cstdint>
#include <string>

namespace loops
{

struct Timing
{
  /// The median of the steady frames.
  double seconds = 0;
  /// The same, of the loop alone, before the wait.
  double loop_seconds = 0;
  double second_frame_seconds = 0;
  /// The most in a steady frame.
  std::uint64_t launches = 0;
  /// The output's sum under random signs, over the root of its size. An error changes it by about
  /// that error's root mean square.
  double checksum = 0;
  /// Of the output.
  double root_mean_square = 0;

  bool agrees_with(Timing const&) const;
};

/// With `host_io`, the host writes the input and reads the output in every frame.
Timing time_frames(Program const&, bool host_io);

/// How a child process reports to its parent.
std::string to_line(Timing const&);
Timing from_line(std::string const&);

} // namespace loops
