#pragma once

#include "ir/interface.hpp"

namespace vsip::impl::primitive
{

/// Takes element numbers in the storage of `source`, and gives those elements.
struct Gather
{
  Type type;
  Region source;
  /// Whether elements that it leaves out may be another thread's.
  bool is_sparse = false;

  std::string name() const { return "gather"; }
  Accesses accesses() const { return {{source, is_sparse ? Effect::reads_some : Effect::reads}}; }
  void list_parameters(Parameters& all) { all.add(source.operand); }
  Axes axes(int) const { return {}; }
  void move_axes(Dimensions const&, int) {}
  Reads reads() const { return Reads::once; }
  Cost cost(Shape const& in, Shape const&) const { return {Cost_class::sin, elements(in)}; }
  bool operator==(Gather const&) const = default;
};

} // namespace vsip::impl::primitive
