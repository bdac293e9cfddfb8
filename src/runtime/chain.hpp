// A thread's pending statements, fused into one task.
#pragma once

#include "runtime/execute.hpp"
#include "runtime/memory/tracked_storage.hpp"
#include "schedule/padding.hpp"

namespace vsip::impl
{

/// Only its own thread adds to a chain, but any thread may launch it.
class Chain
{
public:
  /// Joins the task to the chain, or launches the chain and starts a new one with the task.
  void add(Task, clvsip::Backend);
  void launch();

private:
  /// Whether the device could run the pending work and the task as one, as well as it could apart.
  bool device_bears_joining(Task const&) const;
  void launch_locked();
  void hold_storages_of(Task const&);
  void drop_storages() noexcept;

  Mutex mutex_;
  std::optional<Pending> pending_;
  clvsip::Backend backend_{};
  Placement placement_{};
  Waiting waiting_{};
  /// One reference to each storage, so a sole owner means that the user has let go of it.
  std::vector<Storage_ref> storages_;
};

/// Launches the chains, other than `spared`, that must come before this use of the storage.
void flush_before(Storage&, Use, Chain const* spared = nullptr);
/// Call before a new use of the storage, when the program is sure to have its memory still.
void bound_residency(Storage&);

} // namespace vsip::impl
