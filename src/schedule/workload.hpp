// How much work a task is, and how long each side takes over it.
#pragma once

#include "ir/task.hpp"

namespace vsip::impl
{

inline constexpr std::array cost_class_names{"add", "sin", "fft", "fir", "iir", "product"};

template <typename T>
struct Per_cost_class : std::array<T, cost_class_names.size()>
{
  constexpr T& of(Cost_class kind) { return (*this)[static_cast<std::size_t>(kind)]; }
  constexpr T const& of(Cost_class kind) const { return (*this)[static_cast<std::size_t>(kind)]; }
};

/// Lighter work on fewer elements never starts a device.
inline constexpr std::int64_t small_elements = 1 << 16;

struct Workload
{
  /// As many elements of each cost class as its part of the task is worth.
  Per_cost_class<double> elements = {};
  /// The most threads that the CPU backend can share it among.
  double max_threads = INT_MAX;
  int launches = 1;
  double latency = 0;

  /// Enough arithmetic that its data is taken to belong on the device.
  bool is_heavy = false;
  /// Too little to be worth starting a device for.
  bool is_small = false;
  /// Even so, a device that is running may be faster.
  bool outlasts_a_launch = false;
  /// Worth building kernels for only if it comes again.
  bool is_brief = false;
  // On a usual machine, for decisions that should not depend on this one.
  double nanoseconds_on_a_core = 0;
  double nanoseconds_on_a_card = 0;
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

  Per_cost_class<Speed> speeds;
  double launch;
  /// A transfer's time is this, and then so much for each byte.
  double transfer;
  double pageable_byte;
  double pinned_byte;
  int threads;

  double of_transfer(std::int64_t bytes, bool is_pinned) const;
  double on_host(Workload const&) const;
  double on_device(Workload const&) const;
};

Rates default_rates(int threads, bool shares_memory);

} // namespace vsip::impl
