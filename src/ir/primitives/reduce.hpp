#pragma once

#include "ir/interface.hpp"

#include <vsip/impl/runtime.hpp>

namespace vsip::impl::primitive
{

/// Folds all the values into one. No stage follows.
struct Reduce
{
  Reduction kind;
  Type type;
  /// For the host, which waits for it.
  Reduced* result = nullptr;
  /// Or else the element that receives the value.
  Operand output = {};

  std::string name() const { return "reduce"; }
  Accesses accesses() const
  {
    return output.storage ? Accesses{{{output, vector_shape(1)}, Effect::writes_all}} : Accesses();
  }
  void list_parameters(Parameters& all)
  {
    all.add(output);
    all.add_value(result);
  }
  Axes axes(int) const { return {}; }
  void move_axes(Dimensions const&, int) {}
  Reads reads() const { return Reads::once; }
  /// It keeps pace with its loads.
  Cost cost(Shape const&, Shape const&) const { return {.launches = 2}; }
  bool operator==(Reduce const&) const = default;
};

} // namespace vsip::impl::primitive
