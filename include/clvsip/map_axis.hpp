// How an axis of a map was made from the samples. From this, a Cfar_detector knows how the noise of
// neighbouring cells is correlated, and where a target has sidelobes.
#pragma once

#include <clvsip/impl/pulses.hpp>

#include <complex>
#include <cstdint>
#include <vector>

namespace clvsip
{

/// Range_doppler, Pulse_compression and Doppler_filter give theirs, and fft_axis describes an FFT.
struct Map_axis
{
  enum class Kind : std::uint8_t { fft, linear_correlation, circular_correlation };

  Kind kind;
  /// The bins of an FFT, or the samples that were correlated. A map may keep only the first ranges.
  vsip::length_type length;
  /// The window, or the replica with its window.
  std::vector<std::complex<double>> weights;
  /// The transmitted pulse, if it differs from the weights.
  std::vector<std::complex<double>> pulse = {};
  /// For Doppler: the mean over the pulses was subtracted before the window.
  bool removes_mean = false;
  /// For range: the samples and the weights are real, so each target has a mirror image.
  bool is_real = false;
};

/// An FFT behind that window, padded with zeros to `bins`, for which 0 means the window's length.
Map_axis fft_axis(vsip::impl::View_of_dim<1> auto const& window, vsip::length_type bins = 0)
{
  return {Map_axis::Kind::fft, bins != 0 ? bins : window.size(),
          vsip::impl::complex_values_of(window)};
}

} // namespace clvsip
