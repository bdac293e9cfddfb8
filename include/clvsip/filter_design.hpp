// The coefficients of FIR and IIR filters, with SciPy's values. See docs/filters.md.
#pragma once

#include <clvsip/impl/design.hpp>

namespace clvsip
{

/// An analogue low-pass filter, from which an IIR filter is made. Its order is from 1 to 64.
struct Prototype
{
  enum class Kind : std::uint8_t { butterworth, chebyshev1, chebyshev2 };

  Kind kind;
  vsip::length_type order;
  /// Of a Chebyshev filter, how far the gain has fallen at a cutoff.
  double loss_db = 0;
};

/// As flat as can be, and 3 dB down at a cutoff.
inline Prototype butterworth(vsip::length_type order)
{
  return {Prototype::Kind::butterworth, order};
}

/// The gain ripples between 0 and `-ripple_db` in the pass band, which ends at a cutoff.
inline Prototype chebyshev1(vsip::length_type order, double ripple_db)
{
  return {Prototype::Kind::chebyshev1, order, ripple_db};
}

/// The gain stays below `-attenuation_db` in the stop band, which starts at a cutoff.
inline Prototype chebyshev2(vsip::length_type order, double attenuation_db)
{
  return {Prototype::Kind::chebyshev2, order, attenuation_db};
}

// Frequencies have the unit of `sample_rate`, which by default makes them cycles per sample.
//
// From a window, these give the taps of a windowed sinc, with the window's length and value type.
// The gain is 1 at 0 Hz, or else in the middle of a band-pass filter's band, or at half the sample
// rate for a high-pass one. It is about 1/2 at each cutoff.
//
// From a Prototype, they give second-order sections: a Matrix of double with rows of b0, b1, b2, 1,
// a1 and a2. Two cutoffs double the order.

/// The taps for a window, or the second-order sections for a Prototype.
auto low_pass(vsip::impl::Filter_family auto const& family, double cutoff, double sample_rate = 1)
{
  return vsip::impl::design_filter("clvsip::low_pass", family, {{cutoff}, true, sample_rate});
}

/// A window's length must be odd.
auto high_pass(vsip::impl::Filter_family auto const& family, double cutoff, double sample_rate = 1)
{
  return vsip::impl::design_filter("clvsip::high_pass", family, {{cutoff}, false, sample_rate});
}

auto band_pass(vsip::impl::Filter_family auto const& family, double low, double high,
               double sample_rate = 1)
{
  return vsip::impl::design_filter("clvsip::band_pass", family, {{low, high}, false, sample_rate});
}

/// A window's length must be odd.
auto band_stop(vsip::impl::Filter_family auto const& family, double low, double high,
               double sample_rate = 1)
{
  return vsip::impl::design_filter("clvsip::band_stop", family, {{low, high}, true, sample_rate});
}

} // namespace clvsip
