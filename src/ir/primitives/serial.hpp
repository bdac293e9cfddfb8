#pragma once

#include "ir/interface.hpp"

namespace vsip::impl::primitive
{

/// An elementwise recurrence: the stage runs at each index along `axis` in turn. No stage follows.
/// Each load reads what no earlier turn writes, or else is `carried` by a store.
struct Serial
{
  Type type;
  int axis;

  /// Whether the load reads just what the store wrote in the turn before.
  bool is_carried(Operand load, Operand const& store) const
  {
    load.offset += load.stride[axis];
    return load == store;
  }

  std::string name() const { return "recurrence"; }
  Accesses accesses() const { return {}; }
  void list_parameters(Parameters&) {}
  Axes axes(int) const { return {{axis}}; }
  void move_axes(Dimensions const&, int first) { axis = first; }
  void add_outer_dimension() { ++axis; }
  Reads reads() const { return Reads::in_turn; }
  Cost cost(Shape const& in, Shape const&) const
  {
    constexpr double elements_for_a_thread = 64;
    // A device cannot hide the wait of each turn for the last.
    constexpr std::int64_t turns_in_a_launch = 64;
    auto const turns = in.size[axis];
    return {.max_threads =
                std::max(1.0, elements(in) / static_cast<double>(turns) / elements_for_a_thread),
            .launches = static_cast<int>(ceil_div(turns, turns_in_a_launch))};
  }
  bool operator==(Serial const&) const = default;
};

} // namespace vsip::impl::primitive
