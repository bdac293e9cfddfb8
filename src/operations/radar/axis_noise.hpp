// What white noise becomes along an axis of a map.
#pragma once

#include "operations/radar/host_spectrum.hpp"

#include <clvsip/map_axis.hpp>

#include <optional>

namespace clvsip::radar
{

/// The covariance of the cells around one, which is cell 0. Phases do not show in a map, so each
/// cell's is turned until its covariance with the last is real. For a symmetric window or a chirp,
/// that makes all of them real.
class Covariance
{
public:
  /// For the cells from `first` to `last`. It is zero for cells more than `lags` apart.
  Covariance(std::int64_t first, std::int64_t last, std::int64_t lags)
    : first_(first), pitch_(lags + 1), band_((last - first + 1) * pitch_)
  {}

  std::complex<double> operator()(std::int64_t i, std::int64_t j) const
  {
    if (std::abs(i - j) >= pitch_)
      return 0;
    auto const value = band_[(std::min(i, j) - first_) * pitch_ + std::abs(i - j)];
    return i >= j ? value : conj(value);
  }

private:
  friend class Axis_noise;

  std::complex<double>& at(std::int64_t cell, std::int64_t lag)
  {
    return band_[(cell - first_) * pitch_ + lag];
  }

  void turn_phases();

  std::int64_t first_;
  std::int64_t pitch_;
  Complex_values band_;
};

class Axis_noise
{
public:
  /// With no axis, the cells are independent. It must outlive this.
  explicit Axis_noise(std::optional<Map_axis> const&);

  /// Of the cells from `bin + first` to `bin + last`.
  Covariance around(std::int64_t bin, std::int64_t first, std::int64_t last,
                    std::int64_t lags) const;

  /// The bins, from 0 up, that lose noise with the mean. Those below 0 mirror them.
  std::int64_t notched_bins() const;
  /// The last bins, for which the replica reaches beyond the samples.
  std::int64_t faded_bins() const;

private:
  void fill_for_fft(Covariance&, std::int64_t bin, std::int64_t last, std::int64_t lag) const;
  void fill_for_correlation(Covariance&, std::int64_t bin, std::int64_t last,
                            std::int64_t lag) const;

  Map_axis const* axis_;
  /// For an FFT: the covariance at each lag, and what each bin takes from the samples' mean.
  Complex_values by_lag_;
  Complex_values of_mean_;
};

} // namespace clvsip::radar
