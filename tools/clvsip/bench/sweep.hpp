// What `clvsip bench` measures, and the measuring of one size.
#pragma once

#include "measure/machine.hpp"

namespace tool
{

struct Device_times
{
  double resident;
  double with_transfer;
  /// From making the views and the filter or transform, to the first result on the host.
  double first_call;
  /// By the first call, from source.
  std::uint64_t programs_compiled;
};

/// In seconds for one call.
struct Point
{
  std::size_t size;
  int buffer_sets;
  double cpu = 0;
  /// For FIR filters only.
  std::optional<double> scalar_loop = {};
  /// Absent if there is no device, or if the work fell back to the CPU.
  std::optional<Device_times> device = {};
  /// The largest of the checks.
  double relative_error = 0;
};

/// Which of the device's times is meant.
using Device_time = double Device_times::*;

/// One operation over rising sizes.
struct Sweep
{
  std::string kind;
  std::string name;
  std::string title;
  measure::Operation operation;
  /// Or the sections of an IIR filter.
  std::size_t taps = 0;
  /// Zero for a vector or a square matrix.
  std::size_t row_length = 0;
  std::vector<std::size_t> sizes = {};
  std::vector<Point> points = {};

  measure::Work work(std::size_t size) const;
  /// Sets `sizes`: from `least` to `most`, each `step` times the last.
  void span(std::size_t least, std::size_t most, std::size_t step);

  /// The size from which the device beats the CPU backend at every size measured.
  std::optional<std::size_t> crossover(Device_time) const;
};

/// The textbook loop, one multiply and add at a time.
measure::Run scalar_fir(measure::Problem const&);

/// The sweeps of those kinds, or of all if none is named, with no points yet.
std::vector<Sweep> plan_sweeps(std::span<std::string const> kinds, std::size_t max_size);

/// Adds the sweep's points, showing progress. Throws std::runtime_error if a result is wrong.
void measure_sweep(Sweep&, measure::Machine const&);

} // namespace tool
