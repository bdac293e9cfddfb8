#pragma once

#include "ir/interface.hpp"

namespace vsip::impl::primitive
{

/// Puts each line along `axis` in rising order, stably, with -0 before 0 and NaN last. The next
/// stage may take each value's `primitive_index`.
struct Sort
{
  Type type;
  int axis;
  /// If so, that stage gets only the lower and the upper middle of the values that are not NaN.
  bool gives_middle = false;

  std::string name() const { return "sort"; }
  Accesses accesses() const { return {}; }
  void list_parameters(Parameters&) {}
  Axes axes(int) const { return {{axis}}; }
  void move_axes(Dimensions const&, int first) { axis = first; }
  Reads reads() const { return Reads::once; }
  Cost cost(Shape const& in, Shape const&) const { return {Cost_class::iir, elements(in)}; }
  bool operator==(Sort const&) const = default;
};

} // namespace vsip::impl::primitive
