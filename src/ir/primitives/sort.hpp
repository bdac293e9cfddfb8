#pragma once

#include "ir/interface.hpp"

#include <cmath>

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
  void add_outer_dimension() { ++axis; }
  Reads reads() const { return Reads::once; }
  Cost cost(Shape const& in, Shape const&) const
  {
    constexpr std::int64_t longest_in_one_launch = 2048;
    auto const length = static_cast<double>(in.size[axis]);
    return {Cost_class::fir, elements(in) * std::log2(length + 1), elements(in) / length,
            in.size[axis] > longest_in_one_launch ? 8 : 1};
  }
  bool operator==(Sort const&) const = default;
};

} // namespace vsip::impl::primitive
