#pragma once

#include "ir/interface.hpp"

namespace vsip::impl::primitive
{

/// Gives each pixel of an image the sum over the pulses of profile(d `bins_per_metre`) exp(2 pi j d
/// `turns_per_metre`), where d is the pixel's range less the pulse's reference range. Its first
/// stage is idle.
///
/// A profile is periodic. Its value at x is the sum of the `taps` samples from floor(x) on, with
/// the weights of a B-spline times (taps - 1)!.
struct Backprojection
{
  using Point = std::array<double, 3>;

  /// A device finds a bin in the low bits of a float.
  static constexpr std::int64_t longest_period = 1 << 22;

  Type type;
  /// A row for each pulse: one period, and its first `taps - 1` samples again.
  Storage* profiles;
  /// For each pulse, four doubles: x, y, z and the reference range.
  Storage* antenna;
  std::int64_t pulses;
  /// A power of two.
  std::int64_t period;
  /// 2 or 4.
  std::int64_t taps;
  double bins_per_metre;
  double turns_per_metre;
  /// The first pixel, the step to the next row, and that to the next column.
  std::array<Point, 3> grid;

  std::int64_t pitch() const { return period + taps - 1; }

  std::string name() const { return "backprojection (" + std::to_string(pulses) + " pulses)"; }
  Accesses accesses() const { return {reading(profiles, type), reading(antenna, Type::f64)}; }
  void list_parameters(Parameters& all)
  {
    all.add(profiles);
    all.add(antenna);
    for (auto& point : grid)
      for (auto& coordinate : point)
        all.add_value(coordinate);
  }
  Axes axes(int) const { return {{0, 1}}; }
  void move_axes(Dimensions const&, int) {}
  Reads reads() const { return Reads::freely; }
  Cost cost(Shape const&, Shape const& out) const
  {
    return {Cost_class::fir, elements(out) * static_cast<double>(pulses)};
  }
  bool operator==(Backprojection const&) const = default;
};

} // namespace vsip::impl::primitive
