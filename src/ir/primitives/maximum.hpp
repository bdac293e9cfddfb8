#pragma once

#include "ir/interface.hpp"

namespace vsip::impl::primitive
{

/// As a Sum, but gives the greatest value, which is NaN only if all are, and its `primitive_index`.
struct Maximum
{
  Type type;
  std::optional<int> along = {};

  std::string name() const { return "maximum"; }
  Accesses accesses() const { return {}; }
  void list_parameters(Parameters&) {}
  Axes axes(int rank) const { return {{along.value_or(rank - 1)}, true}; }
  void move_axes(Dimensions const&, int) { along.reset(); }
  void add_outer_dimension()
  {
    if (along)
      ++*along;
  }
  Reads reads() const { return Reads::once; }
  Cost cost(Shape const& in, Shape const&) const { return {Cost_class::sin, elements(in)}; }
  bool operator==(Maximum const&) const = default;
};

} // namespace vsip::impl::primitive
