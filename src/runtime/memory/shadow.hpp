// A stand-in for a storage that the program may write unseen. Statements read it instead, so they
// can wait and fuse, and values that have not changed stay on the device.
#pragma once

#include "runtime/memory/footprint.hpp"
#include "support/fork_guard.hpp"

namespace vsip::impl
{

class Shadow
{
public:
  explicit Shadow(std::size_t bytes);

  /// Gives that part the values that it has in `original`, the host copy that it stands for.
  Storage_ref refreshed(Footprint const&, std::byte const* original);

private:
  Mutex mutex_;
  Storage_ref storage_;
};

} // namespace vsip::impl
