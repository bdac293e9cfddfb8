// [complex]: the names of <complex>, and conversions to and from polar form.
#pragma once

#include <vsip/vector.hpp>

#include <concepts>

namespace vsip
{

// The rest of <complex> comes with support.hpp and the elementwise functions.
using std::acosh;
using std::asinh;
using std::atanh;
using std::proj;
using std::operator+;
using std::operator-;
using std::operator*;
using std::operator/;
using std::operator==;
using std::operator<<;
using std::operator>>;

// Since C++20, <complex> leaves these for the compiler to derive, so they have no name there.

template <typename T>
constexpr bool operator==(T const& a, complex<T> const& b)
{
  return std::operator==(b, a);
}

template <typename T>
constexpr bool operator!=(complex<T> const& a, complex<T> const& b)
{
  return !std::operator==(a, b);
}

template <typename T>
constexpr bool operator!=(complex<T> const& a, T const& b)
{
  return !std::operator==(a, b);
}

template <typename T>
constexpr bool operator!=(T const& a, complex<T> const& b)
{
  return !std::operator==(b, a);
}

template <typename T1, impl::Number T2>
void recttopolar(complex<T1> const z, T2& rho, T2& theta)
{
  rho = static_cast<T2>(std::abs(z));
  theta = static_cast<T2>(std::arg(z));
}

template <impl::View Z, impl::View_of_dim<Z::dim> Rho, impl::View_of_dim<Z::dim> Theta>
void recttopolar(Z const& z, Rho rho, Theta theta)
{
  impl::common_sizes("recttopolar", z.impl_term(), rho.impl_term(), theta.impl_term());
  // Set aside, because the outputs may be the parts of `z`.
  auto const phase = impl::const_view_of(impl::snapshot_of(vsip::arg(z).impl_term()));
  rho = vsip::mag(z);
  theta = phase;
}

/// Unlike std::polar, it is defined for a negative `rho`.
template <std::floating_point T>
complex<T> polartorect(T const& rho, std::type_identity_t<T> const& theta = 0)
{
  return {rho * std::cos(theta), rho * std::sin(theta)};
}

template <impl::View Rho>
auto polartorect(Rho const& rho)
{
  return vsip::cmplx(rho, typename Rho::value_type());
}

template <impl::View Rho, impl::View_of_dim<Rho::dim> Theta>
auto polartorect(Rho const& rho, Theta const& theta)
{
  impl::common_sizes("polartorect", rho.impl_term(), theta.impl_term());
  return vsip::mul(rho, vsip::euler(theta));
}

} // namespace vsip
