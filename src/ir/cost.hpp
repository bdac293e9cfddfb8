// How a primitive states its work: as so many elements of work that `clvsip tune` has timed.
#pragma once

#include "ir/types.hpp"
#include "support/thread_pool.hpp"

#include <vsip/impl/ir/operand.hpp>

#include <climits>

namespace vsip::impl
{

/// In single precision: `a + b`, `sin`, complex transforms of rows, a real FIR filter, a real IIR
/// filter, and a real matrix product, whose elements are its terms.
enum class Cost_class : std::uint8_t { add, sin, fft, fir, iir, product };

// The sizes at which they are timed.
inline constexpr double fft_class_passes = 10;
inline constexpr double fir_class_taps = 64;
inline constexpr double iir_class_sections = 4;

/// Beside the traffic with memory, which follows from the accesses.
struct Cost
{
  Cost_class kind = Cost_class::add;
  double elements = 0;
  /// The most threads that the CPU backend can share it among.
  double max_threads = INT_MAX;
  /// The kernels that a device usually takes.
  int launches = 1;
  /// In nanoseconds: what a device takes however few the elements are, for steps that must follow
  /// one another.
  double latency = 0;
};

inline double elements(Shape const& shape) { return static_cast<double>(shape.count()); }
inline double precision_of(Type type) { return is_double(type) ? 2 : 1; }

/// The cost of a multiply-add, against a real one in single precision.
inline double weight_of(Type type) { return precision_of(type) * (is_complex(type) ? 4 : 1); }

/// Roughly, for a complex line on the host.
inline double nanoseconds_per_transform(Type type, std::int64_t length)
{
  return 0.008 * static_cast<double>(size_of(type) * length *
                                     std::bit_width(static_cast<std::uint64_t>(length)));
}

/// Threads that share a line meet a few times, and each meeting must be worth their while.
inline int threads_for_line(double nanoseconds)
{
  constexpr double meetings = 4;
  return threads_for(nanoseconds / meetings);
}

} // namespace vsip::impl
