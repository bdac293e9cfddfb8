#pragma once

#include "ir/interface.hpp"

namespace vsip::impl::primitive
{

/// Takes a real place t, and gives the value there of a line of `source` that has zeros all around
/// it. The line starts at the element that the stage's `position` numbers.
struct Interpolation
{
  Type type;
  Region source;
  std::int64_t length;
  std::int64_t stride;
  /// The samples on each side. With 1 it is linear; with more, a windowed sinc.
  std::int64_t radius;

  std::string name() const { return "interpolation"; }
  Accesses accesses() const { return {{source}}; }
  void list_parameters(Parameters& all) { all.add(source.operand); }
  Axes axes(int) const { return {}; }
  void move_axes(Dimensions const&, int) {}
  Reads reads() const { return Reads::once; }
  Cost cost(Shape const&, Shape const& out) const
  {
    return {Cost_class::sin, elements(out) * static_cast<double>(2 * radius)};
  }
  bool operator==(Interpolation const&) const = default;
};

} // namespace vsip::impl::primitive
