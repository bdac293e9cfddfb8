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
  /// With `looks_ahead`, it may read all of that: if one line has changed, the next likely has too.
  Storage_ref refreshed(Footprint const&, std::byte const* original, bool looks_ahead = false);

private:
  Mutex mutex_;
  Storage_ref storage_;
  /// The bytes to compare before looking ahead again, which keeps its cost in proportion.
  std::int64_t bytes_due_ = 0;
};

} // namespace vsip::impl
