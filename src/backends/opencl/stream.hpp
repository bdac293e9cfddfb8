// An in-order command queue that the queues of any thread can wait for.
#pragma once

#include "backends/opencl/timeline.hpp"

#include <mutex>

namespace vsip::impl::opencl
{

/// Only its own thread may call anything but `mark`. Once it has had a command it is never
/// destroyed, so buffers point to it.
class Stream
{
public:
  /// `role` names it in the profile.
  Stream(cl::Context const&, cl::Device const&, char const* role);
  ~Stream();

  Stream(Stream const&) = delete;
  Stream& operator=(Stream const&) = delete;

  /// Waits for the commands of all streams, however they end. Returns the first bad status, if any.
  static cl_int finish_all();

  cl::CommandQueue const& handle() const { return handle_; }

  /// An event that is over when all commands so far are, and that other queues may wait for.
  cl::Event mark();
  /// Holds back later commands.
  void wait_for(cl::Event const&);
  /// Carries on in another queue, after all commands so far. Returns the old queue.
  cl::CommandQueue continue_in(cl::CommandQueue);

  /// `command` enqueues one command, and takes a pointer for its event, which may be null.
  /// `activity` describes it, and is called only if the profile is on.
  void enqueue(auto const& activity, auto const& command, cl::Event* event = nullptr)
  {
    is_busy_ = true;
    ++commands_past_checkpoint_;
    if (!profile::is_on()) [[likely]]
      return command(event);
    Timeline::Entry entry{activity(), profile::Clock::now(), {}};
    command(&entry.last);
    if (event)
      *event = entry.last;
    timeline_.add(std::move(entry));
  }

  /// For a library's call, which enqueues any number of commands.
  void enqueue_several(auto const& activity, auto const& commands)
  {
    is_busy_ = true;
    ++commands_past_checkpoint_;
    if (!profile::is_on()) [[likely]]
      return commands();
    auto const before = mark();
    commands();
    timeline_.add({activity(), profile::Clock::now(), mark(), before});
  }

  /// Waits if the device is far behind. A driver queues any number of commands, and each takes
  /// memory.
  void limit_lead();

  /// For commands that the application enqueues.
  void expect_commands() { is_busy_ = true; }
  void flush();
  /// Calls no driver if there is nothing to wait for.
  void finish();

private:
  /// Keeps other threads from meeting `continue_in`.
  std::mutex mutex_;
  cl::CommandQueue handle_;
  bool is_busy_ = false;
  cl::Event checkpoint_;
  int commands_past_checkpoint_ = 0;
  Timeline timeline_;
};

} // namespace vsip::impl::opencl
