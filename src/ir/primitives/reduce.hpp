#pragma once

#include "ir/interface.hpp"

#include <vsip/impl/runtime.hpp>

namespace vsip::impl::primitive
{

/// Folds all the values into one for the host, which waits for it. No stage follows.
struct Reduce
{
  Reduction kind;
  Type type;
  Reduced* result;

  std::string name() const { return "reduce"; }
  Accesses accesses() const { return {}; }
  Axes axes(int) const { return {}; }
  void move_axes(Dimensions const&, int) {}
  Reads reads() const { return Reads::once; }
  Cost cost(Shape const&, Shape const&) const { return {}; }
  bool operator==(Reduce const&) const = default;
};

} // namespace vsip::impl::primitive
