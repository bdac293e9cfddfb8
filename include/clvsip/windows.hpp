// Symmetric windows, of float or double weights. They are computed in double and rounded once.
#pragma once

#include <vsip/vector.hpp>

namespace vsip::impl
{

template <typename T>
concept Weight = std::same_as<T, float> || std::same_as<T, double>;

} // namespace vsip::impl

namespace clvsip
{

template <vsip::impl::Weight T = vsip::scalar_f>
vsip::const_Vector<T> hamming(vsip::length_type length);

/// Zero at both ends, unlike `hanning`.
template <vsip::impl::Weight T = vsip::scalar_f>
vsip::const_Vector<T> hann(vsip::length_type length);

/// The nearest `nbar` - 1 side lobes lie `sidelobe_db` down, and the rest fall. Its middle is 1.
template <vsip::impl::Weight T = vsip::scalar_f>
vsip::const_Vector<T> taylor(vsip::length_type length, vsip::length_type nbar, double sidelobe_db);

// The standard's windows. `T` has no default, so `blackman(n)` is still the standard's function.

/// As vsip::blackman.
template <vsip::impl::Weight T>
vsip::const_Vector<T> blackman(vsip::length_type length);

/// As vsip::cheby.
template <vsip::impl::Weight T>
vsip::const_Vector<T> cheby(vsip::length_type length, double ripple);

/// As vsip::hanning.
template <vsip::impl::Weight T>
vsip::const_Vector<T> hanning(vsip::length_type length);

/// As vsip::kaiser.
template <vsip::impl::Weight T>
vsip::const_Vector<T> kaiser(vsip::length_type length, double beta);

} // namespace clvsip
