#pragma once

#include "ir/interface.hpp"

namespace vsip::impl::primitive
{

/// Adds up along the last `summed` dimensions, which the next stage lacks. Products are such sums,
/// over broadcast operands.
struct Sum
{
  Type type;
  int summed;
  /// If set, the one dimension that it adds up along. Canonicalising the task moves it to the end.
  std::optional<int> along = {};

  std::string name() const { return "sum"; }
  Accesses accesses() const { return {}; }
  Axes axes(int rank) const
  {
    return {summed == 2 ? Dimensions{rank - 2, rank - 1} : Dimensions{along.value_or(rank - 1)},
            true};
  }
  void move_axes(Dimensions const&, int) { along.reset(); }
  Reads reads() const { return Reads::once; }
  Cost cost(Shape const& in, Shape const&) const
  {
    return {Cost_class::product, elements(in) * weight_of(type)};
  }
  bool operator==(Sum const&) const = default;
};

} // namespace vsip::impl::primitive
