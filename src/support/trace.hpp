// The running totals behind clvsip::stats(), and the trace.
#pragma once

#include "support/settings.hpp"

#include <atomic>
#include <cstdint>
#include <string>

namespace vsip::impl
{

struct Counters
{
  std::atomic<std::uint64_t> kernel_launches;
  std::atomic<std::uint64_t> program_builds;
  std::atomic<std::uint64_t> device_allocations;
  std::atomic<std::uint64_t> bytes_to_device;
  std::atomic<std::uint64_t> bytes_to_host;
  std::atomic<std::uint64_t> fallbacks;
  std::atomic<std::uint64_t> plans;
  // The fallbacks that a small device cannot avoid, which its tests must tell from the others.
  std::atomic<std::uint64_t> fallbacks_for_double;
  std::atomic<std::uint64_t> fallbacks_for_size;
  // Of redistributions.
  std::atomic<std::uint64_t> routes_planned;
  std::atomic<std::uint64_t> datatypes_built;
  std::atomic<std::uint64_t> bytes_sent;
  std::atomic<std::uint64_t> bytes_packed;
};

extern constinit Counters counters;

/// Writes the text to standard error as one line.
void write_trace(std::string text);

/// Calls `line` for its text only if CLVSIP_TRACE is on.
void trace(auto const& line)
{
  if (settings().trace) [[unlikely]]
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
