#pragma once

#include "ir/interface.hpp"

namespace vsip::impl::primitive
{

/// Writes each value to the storage of `target`, at the stage's `position` unless that is negative.
/// No stage follows.
struct Scatter
{
  Type type;
  Region target;

  std::string name() const { return "scatter"; }
  Accesses accesses() const { return {{target, Effect::writes_some}}; }
  void list_parameters(Parameters& all) { all.add(target.operand); }
  Axes axes(int) const { return {}; }
  void move_axes(Dimensions const&, int) {}
  Reads reads() const { return Reads::once; }
  Cost cost(Shape const& in, Shape const&) const { return {Cost_class::sin, 2 * elements(in), 1}; }
  bool operator==(Scatter const&) const = default;
};

} // namespace vsip::impl::primitive
