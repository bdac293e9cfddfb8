#pragma once

#include "ir/interface.hpp"

namespace vsip::impl::primitive
{

/// Running sums along `axis`, each with its own element included.
struct Scan
{
  Type type;
  int axis;

  std::string name() const { return "scan"; }
  Accesses accesses() const { return {}; }
  void list_parameters(Parameters&) {}
  Axes axes(int) const { return {{axis}}; }
  void move_axes(Dimensions const&, int first) { axis = first; }
  void add_outer_dimension() { ++axis; }
  Reads reads() const { return Reads::once; }
  Cost cost(Shape const& in, Shape const&) const
  {
    return {Cost_class::sin, 2 * elements(in), INT_MAX, 2};
  }
  bool operator==(Scan const&) const = default;
};

} // namespace vsip::impl::primitive
