// Each problem, as a user of clVSIP would write it.
#pragma once

#include "measure/job.hpp"

#include <clvsip/control.hpp>

#include <stdexcept>

namespace measure
{

/// Work that was meant for the device ran on the CPU, so its time is not the device's.
class Fallback : public std::runtime_error
{
public:
  Fallback() : runtime_error("the work ran on the CPU, not on the device") {}
};

/// Each takes its thread's backend when it is called.
struct Library_runs
{
  /// The data stays where the work runs.
  Run resident;
  /// Each call starts with its inputs on the host, and ends with its output there.
  Run with_transfer;
  /// Writes the inputs anew under that backend, and waits. They are then on its side only.
  std::function<void(clvsip::Backend)> rewrite_inputs;
  /// Brings the output to the host.
  std::function<void()> fetch;
};

/// Makes the views and the filter or transform, on the thread's backend. No input moves yet.
Library_runs library_runs(Problem const&);

/// Made under the opencl backend, its batches throw Fallback if there was one.
Job library_job(Problem const&, int sets, Run Library_runs::* = &Library_runs::resident);

/// Creates the device's context and queue, with a statement whose kernel no problem shares.
void start_device();

} // namespace measure
