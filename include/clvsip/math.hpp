// Elementwise functions beyond the standard's, with NumPy's meanings.
#pragma once

#include <vsip/math.hpp>

namespace clvsip
{

/// Another name for `mag`.
template <vsip::impl::View A>
auto abs(A const& a)
{
  return vsip::mag(a);
}

/// The logarithm to base 2.
template <vsip::impl::View A>
auto log2(A const& a)
{
  return vsip::impl::apply<vsip::impl::fn::log2>(a);
}

/// To the nearest whole number, with halves to the even one. Integers stay as they are.
template <vsip::impl::View A>
auto round(A const& a)
{
  if constexpr (vsip::impl::Inexact<typename A::value_type>)
    return vsip::impl::apply<vsip::impl::fn::rint>(a);
  else
    return vsip::impl::const_view_of(a.impl_term());
}

} // namespace clvsip
