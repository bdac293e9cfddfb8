// Fuses the statements that pad a transform's input:
//
//   padded = 0;                      or  padded(tail) = 0, before or after the next line, or never
//   padded(head) = window * x;
//   fft(padded, y);
#pragma once

#include "ir/task.hpp"

namespace vsip::impl
{

/// Statements that have not been launched.
struct Pending
{
  Task task;
  /// Runs first. It waits in case a transform takes it as padding.
  std::optional<Task> fill = {};
};

/// With the effect of `pending` and then `next`, if they can wait together.
std::optional<Pending> extend(Pending const& pending, Task const& next);

} // namespace vsip::impl
