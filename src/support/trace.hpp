// The running totals behind clvsip::stats(), and the trace.
#pragma once

#include "support/settings.hpp"

#include <atomic>
#include <cstdint>
#include <string>

namespace vsip::impl
{

/// Set in a thread that checks the driver. Its work is no part of the program's, and is not
/// counted, traced or profiled.
extern thread_local constinit bool is_checking_driver;

class Counter
{
public:
  void operator+=(std::uint64_t count)
  {
    if (!is_checking_driver)
      value_ += count;
  }
  void operator++() { *this += 1; }

  std::uint64_t load() const { return value_.load(std::memory_order_relaxed); }
  operator std::uint64_t() const { return load(); }

private:
  std::atomic<std::uint64_t> value_ = 0;
};

struct Counters
{
  Counter kernel_launches;
  Counter program_builds;
  Counter device_allocations;
  Counter bytes_to_device;
  Counter bytes_to_host;
  Counter fallbacks;
  Counter plans;
  // The fallbacks that a small device cannot avoid, which its tests must tell from the others.
  Counter fallbacks_for_double;
  Counter fallbacks_for_size;
  // Of redistributions.
  Counter routes_planned;
  Counter datatypes_built;
  Counter bytes_sent;
  Counter bytes_packed;
};

extern constinit Counters counters;

/// Writes the text to standard error as one line.
void write_trace(std::string text);

/// Calls `line` for its text only if CLVSIP_TRACE is on.
void trace(auto const& line)
{
  if (settings().trace && !is_checking_driver) [[unlikely]]
    write_trace(line());
}

enum class Direction : std::uint8_t { upload, download };

/// Counts a transfer, and traces it.
void report_transfer(Direction, std::int64_t bytes, std::string const& device, char const* reason);

/// For destructors. A task that fails marks its outputs as lost, so whoever reads them learns of
/// it.
void without_throwing(char const* what_ends, auto const& action) noexcept
{
  try
  {
    action();
  }
  catch (std::exception const& error)
  {
    trace([&] { return std::string("failure at the end of ") + what_ends + ": " + error.what(); });
  }
}

} // namespace vsip::impl
