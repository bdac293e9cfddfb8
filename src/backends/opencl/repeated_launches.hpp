// A pipeline gives the same tasks frame after frame, but for their scalars, and planning one is a
// third of its cost on the host. So a task's launch is kept once the task has come twice.
#pragma once

#include "backends/opencl/launcher.hpp"

namespace vsip::impl::opencl
{

class Repeated_launches
{
public:
  explicit Repeated_launches(Launcher& launcher) : launcher_(launcher) {}

  /// Null if the task is new, or of a kind that is not kept. Valid until the next call.
  Launcher::Launch const* find(Task const&);

private:
  /// It owns no storage. A new one at the address of an old one has the same plan.
  struct Kept // NOLINT(bugprone-exception-escape): as Kernel_plan
  {
    Task task;
    Launcher::Launch launch = {};
  };

  struct Slot
  {
    std::size_t last_hash = 0;
    std::unique_ptr<Kept> kept;
  };

  Launcher& launcher_;
  std::array<Slot, 256> slots_;
};

} // namespace vsip::impl::opencl
