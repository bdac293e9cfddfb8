// How much work a task is, and how long each side takes over it.
#pragma once

#include "core/task.hpp"

#include <climits>

namespace vsip::impl
{

/// The work that `clvsip tune` times, in single precision: `a + b`, `sin`, complex transforms of
/// rows of 1024, a real FIR filter of 64 taps, a real IIR filter of 4 sections, and a real matrix
/// product, whose elements are its terms.
enum class Yardstick : std::uint8_t { add, sin, fft, fir, iir, product };

inline constexpr std::array yardstick_names{"add", "sin", "fft", "fir", "iir", "product"};

template <typename T>
struct Per_yardstick : std::array<T, yardstick_names.size()>
{
  constexpr T& of(Yardstick kind) { return (*this)[static_cast<std::size_t>(kind)]; }
  constexpr T const& of(Yardstick kind) const { return (*this)[static_cast<std::size_t>(kind)]; }
};

/// Lighter work on fewer elements never starts a device.
inline constexpr std::int64_t small_elements = 1 << 16;

struct Workload
{
  /// As many elements of each yardstick as its part of the task is worth.
  Per_yardstick<double> elements = {};
  /// The most threads that the CPU backend can share it among.
  double max_threads = INT_MAX;

  /// Enough arithmetic that its data is taken to belong on the device.
  bool is_heavy = false;
  /// Too little to be worth starting a device for.
  bool is_small = false;
  /// Even so, a device that is running may be faster.
  bool outlasts_a_launch = false;
};

Workload workload_of(Task const&);

/// A machine's speeds, in nanoseconds.
struct Rates
{
  /// For an element.
  struct Speed
  {
    /// With the data in its cache.
    double one_thread;
    /// With the data in main memory.
    double all_threads;
    double device;
  };

  Per_yardstick<Speed> speeds;
  double launch;
  /// A transfer's time is this, and then so much for each byte.
  double transfer;
  double pageable_byte;
  double pinned_byte;
  int threads;

  double of_transfer(std::size_t bytes, bool is_pinned) const;
  double on_host(Workload const&) const;
  double on_device(Workload const&) const;
};

Rates default_rates(int threads, bool shares_memory);

} // namespace vsip::impl
