#pragma once

#include "ir/interface.hpp"
#include "ir/numerics/border.hpp"

namespace vsip::impl::primitive
{

/// A convolution over a matrix, with the `border` all around it. In each dimension,
/// y[k] = sum of taps[i] x[phase + k decimation - i].
struct Stencil
{
  struct Axis
  {
    std::int64_t length;
    std::int64_t decimation;
    std::int64_t phase;
    /// Tap i lies at first_tap + i tap_stride.
    std::int64_t first_tap;
    std::int64_t tap_stride;

    bool operator==(Axis const&) const = default;
  };

  Type type;
  std::array<Axis, 2> sides;
  Storage* taps;
  /// If so, each axis finds a factor of a tap. If not, the sum of their two places finds the tap.
  bool separable = false;
  Border border = Border::zero;

  std::string name() const
  {
    return std::string(separable ? "separable " : "") + "stencil (" +
           std::to_string(sides[0].length) + " x " + std::to_string(sides[1].length) + " taps)";
  }
  Accesses accesses() const { return {reading(taps, type)}; }
  void list_parameters(Parameters& all) { all.add(taps); }
  Axes axes(int) const { return {.dimensions = {0, 1}, .may_swap = true}; }
  void move_axes(Dimensions const& order, int) { sides = {sides[order[0]], sides[order[1]]}; }
  Reads reads() const { return Reads::freely; }
  Cost cost(Shape const&, Shape const& out) const
  {
    auto const& [down, across] = sides;
    // Passes through scratch rows and the borders cost as much as so many more terms and outputs.
    auto const terms = separable ? 2 * (down.length + across.length * down.decimation) + 24
                                 : down.length * across.length + 16;
    return {Cost_class::fir,
            (elements(out) + 3000) * static_cast<double>(terms) * weight_of(type) / fir_class_taps};
  }
  bool operator==(Stencil const&) const = default;
};

} // namespace vsip::impl::primitive
