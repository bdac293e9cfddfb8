// CLVSIP_PROFILE: a trace in Chrome's format, and at exit a summary by operation.
#pragma once

#include "support/trace.hpp"

#include <chrono>
#include <cstdint>
#include <string>

namespace vsip::impl::profile
{

using Clock = std::chrono::steady_clock;

inline bool is_wanted() { return !settings().profile_file.empty(); }
/// For the calling thread.
inline bool is_on() { return is_wanted() && !is_checking_driver; }

/// Opens the file if that has not been done. Throws std::runtime_error if it cannot be written.
void start();

struct Activity
{
  /// "kernel", "transfer", "build" or "cpu".
  char const* category;
  std::string name;
  std::uint64_t bytes = 0;
};

/// A row of the trace.
enum class Track : int {};

/// Named after the calling thread and `role`.
Track add_track(char const* role);

void record(Track, Activity const&, Clock::time_point start, Clock::duration);
/// On the calling thread's own track, ending now.
void record(Activity const&, Clock::time_point start);

/// Runs `action` on the host. Calls `activity` for its description only if the profile is on.
void timed(auto const& activity, auto const& action)
{
  if (!is_on()) [[likely]]
    return action();
  auto const start = Clock::now();
  action();
  record(activity(), start);
}

} // namespace vsip::impl::profile
