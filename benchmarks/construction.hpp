// The time to construct a transform, which only a new process can measure.
#pragma once

#include "process.hpp"
#include "tables.hpp"

namespace versus
{

class Construction_timer
{
public:
  /// Runs this program with `--construct LENGTH`.
  Result measure(std::size_t length, Timing);

private:
  Scratch_directory caches_;
};

/// The child's part. It prints one line of JSON.
void construct_and_report(std::size_t length);

} // namespace versus
