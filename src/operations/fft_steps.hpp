// An Fft or Fftm as one task for each axis.
#pragma once

#include "runtime/submit.hpp"

#include <vsip/impl/signal/fft_plan.hpp>

namespace vsip::impl
{

/// The transforms along single axes, in order. A real one is on the real side.
std::vector<Fft_core> steps_of(Fft_plan const&);

struct Fft_tasks
{
  std::vector<Task> tasks;
  /// What they keep between them, if the output cannot hold it all.
  std::unique_ptr<Temporary> between = {};
};

/// Together, their temporary and the scratch memory of any one of them on the device are at most
/// one copy of the data.
Fft_tasks tasks_of(Fft_plan const&, Formula const& input, Region const& output);

} // namespace vsip::impl
