// [selgen]: selection and generation.
#pragma once

#include <vsip/impl/selection.hpp>
#include <vsip/tensor.hpp>

namespace vsip
{

/// start, start + step, ...: `length` values.
template <typename T>
auto ramp(T start, T step, length_type length)
{
  using namespace impl;
  auto const count = cast_term<Real_of<T>>(Position<1>({length}, {0, {1}}));
  auto const offset = apply_to_terms<fn::mul>(count, Constant<T>{step});
  return present(cast_term<T>(apply_to_terms<fn::add>(Constant<T>{start}, offset)));
}

/// `low_value` up to and including `low`, then the value itself, then `high_value` from `high` on.
template <typename Out, impl::View V, typename Threshold>
auto clip(V const& v, Threshold low, Threshold high, Out low_value, Out high_value)
{
  auto const kept = impl::view_as<Out>(v);
  return ite(v <= low, low_value, ite(v < high, kept, high_value));
}

/// `low_value` from `low` on, `high_value` from `middle` up to and including `high`, and outside
/// those the value itself.
template <typename Out, impl::View V, typename Threshold>
auto invclip(V const& v, Threshold low, Threshold middle, Threshold high, Out low_value,
             Out high_value)
{
  auto const kept = impl::view_as<Out>(v);
  return ite(v < low, kept, ite(v < middle, low_value, ite(v <= high, high_value, kept)));
}

/// Exchanges the values of two views.
template <impl::View A, impl::View B>
void swap(A a, B b)
{
  impl::common_sizes("swap", a.impl_term(), b.impl_term());
  auto const old_a = impl::const_view_of(impl::snapshot_of(a.impl_term()));
  a = b;
  b = old_a;
}

/// Wins over std::swap, which would lose values, because a copy of a view is an alias.
template <template <typename, typename> class V, typename T, typename Block>
  requires impl::View<V<T, Block>>
void swap(V<T, Block>& a, V<T, Block>& b) // NOLINT(*-noexcept-swap): the sizes may differ
{
  vsip::swap<V<T, Block>, V<T, Block>>(a, b);
}

} // namespace vsip
