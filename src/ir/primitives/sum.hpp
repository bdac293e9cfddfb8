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
  void list_parameters(Parameters&) {}
  Axes axes(int rank) const
  {
    return {summed == 2 ? Dimensions{rank - 2, rank - 1} : Dimensions{along.value_or(rank - 1)},
            true};
  }
  void move_axes(Dimensions const&, int) { along.reset(); }
  void add_outer_dimension()
  {
    if (along)
      ++*along;
  }
  Reads reads() const { return Reads::once; }
  Cost cost(Shape const& in, Shape const&) const
  {
    // Only a product of matrices, which has three dimensions, is blocked.
    auto const terms = elements(in) * weight_of(type);
    return in.rank < 3 ? Cost{Cost_class::sin, terms / 2} : Cost{Cost_class::product, terms};
  }
  bool operator==(Sum const&) const = default;
};

} // namespace vsip::impl::primitive
