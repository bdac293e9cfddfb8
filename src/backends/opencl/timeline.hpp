// Gives the profile the device's own times for one queue's commands.
#pragma once

#include "backends/opencl/api.hpp"
#include "support/profile.hpp"

#include <deque>

namespace vsip::impl::opencl
{

class Timeline
{
public:
  explicit Timeline(char const* role) : role_(role) {}

  struct Entry
  {
    profile::Activity activity;
    /// Just before `last` was enqueued.
    profile::Clock::time_point enqueued;
    cl::Event last;
    /// For several commands, a marker before them.
    cl::Event before = {};
  };

  void add(Entry);
  /// Records the commands that are over, and waits for none.
  void collect();

private:
  void record(Entry const&);

  char const* role_;
  std::optional<profile::Track> track_;
  std::deque<Entry> entries_;
  /// The host's clock less the device's.
  std::optional<profile::Clock::duration> offset_;
};

} // namespace vsip::impl::opencl
