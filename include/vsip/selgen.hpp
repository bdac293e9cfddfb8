// [selgen]: selection and generation.
#pragma once

#include <vsip/vector.hpp>

namespace vsip
{

/// start, start + step, ...: `length` values.
template <typename T>
auto ramp(T start, T step, length_type length)
{
  using namespace impl;
  auto const count = cast_term<Real_of<T>>(Position<1>({length}, {0, {1}}));
  auto const offset = apply_to_terms<fn::mul>(count, Constant<T>{step});
  return present(apply_to_terms<fn::add>(Constant<T>{start}, offset));
}

} // namespace vsip
