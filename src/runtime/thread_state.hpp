// What each thread has to itself, so that threads with their own views never wait for each other.
#pragma once

#include "runtime/loops/tape.hpp"

namespace vsip::impl
{

class Thread_state
{
public:
  Window window;
  Tape tape{window};

  clvsip::Backend backend() const { return backend_; }
  void set_backend(clvsip::Backend);

  /// Opened on first use. Throws Device_error if the device cannot be used.
  Device_queue& queue();

  void launch_all();
  /// Launches all and waits for the device. Calls no driver if there is nothing to wait for.
  void finish();

private:
  clvsip::Backend backend_ = clvsip::Backend::automatic;
  std::unique_ptr<Device_queue> queue_;
};

/// A state outlives its thread and serves a later one, so pointers to its window never dangle.
Thread_state& this_thread();
/// Whether no other living thread has made a block or a statement.
bool is_only_thread();

} // namespace vsip::impl
