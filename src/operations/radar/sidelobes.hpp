// Tells the peaks that a strong target raises elsewhere in a map from other targets.
#pragma once

#include <clvsip/cfar.hpp>

namespace clvsip::radar
{

struct Peak
{
  Detection detection;
  /// The power of the greater neighbour over the peak's, along Doppler and along range.
  std::array<float, 2> shoulders;
};

/// A point target's amplitude along one axis, over that at its peak.
class Point_response
{
public:
  /// With no axis, a target is in one cell alone.
  explicit Point_response(std::optional<Map_axis> const&);

  /// From 0 for a target in the middle of its cell, to 1 for one that may be between two.
  double straddle(double shoulder) const;
  /// The most that it can be, so many cells from the peak.
  double at(std::int64_t distance, double straddle) const;
  /// The distance from which on it stays at or below that level.
  std::int64_t reach(double level) const;
  /// What subtracting the mean of a target in bin `source` leaves in `bin`.
  double of_mean(std::int64_t source, std::int64_t bin, double straddle) const;

private:
  /// In steps of half a cell, and cyclic.
  std::vector<float> amplitudes_{1, 1};
  /// The most at each distance or beyond.
  std::vector<float> ceilings_{1};
  /// It is zero beyond so many cells.
  std::int64_t extent_ = 0;
  bool is_correlation_ = false;
  /// Those whose mean was subtracted.
  std::int64_t pulses_ = 0;
};

class Sidelobes
{
public:
  /// `threshold` is the factor by which a detection exceeds its noise level.
  Sidelobes(std::optional<Map_axis> const& range, std::optional<Map_axis> const& doppler,
            std::int64_t rows, double threshold);

  /// Leaves out each peak that the sidelobes and mirror images of stronger ones explain, together
  /// with noise. Both lists are strongest first.
  std::vector<Detection> targets_among(std::vector<Peak> const&) const;

private:
  struct Source;

  double amplitude_at(Detection const&, Source const&) const;
  bool is_explained(Detection const&, std::vector<Source> const&) const;
  bool mirrors_itself(std::int64_t range_bin) const;

  Point_response range_;
  Point_response doppler_;
  /// With real samples, the image of range bin r is at this times r, and at the opposite Doppler.
  std::optional<int> mirror_;
  std::int64_t range_bins_;
  std::int64_t rows_;
  /// How many times its level's amplitude noise may add to a sidelobe.
  double noise_margin_;
};

} // namespace clvsip::radar
