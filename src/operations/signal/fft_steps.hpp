// An Fft or Fftm as one task for each axis.
#pragma once

#include "runtime/submit.hpp"

#include <vsip/impl/signal/fft_plan.hpp>

namespace vsip::impl
{

/// The one along the plan's `axis`, which is all that a vector has.
primitive::Fft step_along_axis(Fft_plan const&);
/// The transforms along single axes, in order. A real one is on the real side.
std::vector<primitive::Fft> steps_of(Fft_plan const&);

struct Fft_tasks
{
  std::vector<Task> tasks;
  /// What they keep between them, if the output cannot hold it all.
  std::unique_ptr<Temporary> between = {};
};

Fft_tasks tasks_of(Fft_plan const&, Formula const& input, Region const& output);

} // namespace vsip::impl
