// What a detector finds, as a list on the host or as views, and the clusters among them. See
// docs/angles.md.
#pragma once

#include <clvsip/impl/arguments.hpp>
#include <vsip/tensor.hpp>

#include <span>
#include <vector>

namespace vsip::impl
{
void submit_clustering(Region const& points, double radius, length_type least_points,
                       Region const& labels);
} // namespace vsip::impl

namespace clvsip
{

/// A cell that exceeds its threshold.
struct Detection
{
  vsip::index_type range_bin = 0;
  vsip::index_difference_type doppler_bin = 0;
  double power_db = 0;
  /// Over the noise level. Infinite if that is zero.
  double snr_db = 0;
  vsip::index_type channel = 0;
};

/// Detections as views, which stay on the side that made them. Entries past the last detection have
/// bins of 0 and levels of minus infinity.
struct Detections
{
  /// Cfar_detector::strongest chooses among this many, or among its capacity if that is more.
  static constexpr vsip::length_type most_found = 65536;

  /// With unspecified entries.
  Detections(vsip::Domain<2> const& map_size, vsip::length_type capacity);
  /// A copy shares the views, and so does an assignment.
  Detections(Detections const&) = default;
  Detections& operator=(Detections const&) noexcept;

  /// From a list that was found in maps of that size. Throws if a bin lies outside them.
  static Detections from_list(std::span<Detection const>, vsip::Domain<2> const& map_size);

  vsip::length_type capacity() const { return range_bin.size(); }

  /// Waits for the entries that are in use. Throws vsip::computation_error if the detector met a
  /// cell that is negative, NaN or huge, or found too many. The first level is then NaN.
  std::vector<Detection> list() const;

  /// Doppler bins x range bins.
  vsip::Domain<2> map_size;
  /// One element: how many were found, which may be more than the capacity.
  vsip::const_Vector<vsip::length_type> found;
  vsip::const_Vector<vsip::index_type> range_bin;
  vsip::const_Vector<vsip::index_difference_type> doppler_bin;
  vsip::const_Vector<vsip::scalar_f> power_db;
  vsip::const_Vector<vsip::scalar_f> snr_db;
  vsip::const_Vector<vsip::index_type> channel;
};

/// DBSCAN: the number of each point's cluster, or -1 if it is in none. `points` has a row of
/// coordinates for each. A point that has `least_points` within `radius`, itself included, joins
/// them to its cluster. One that is not finite is near none. The numbers are those of scikit-learn.
template <vsip::impl::View_of_dim<2> Points>
vsip::impl::Result_view<1, int> cluster(Points const& points, double radius,
                                        vsip::length_type least_points = 1)
{
  using namespace vsip::impl;
  Strided<1, int> labels(Sizes<1>{points.size(0)});
  submit_clustering(stored_input(converted<Precision_of<Points>>(points)).impl_region(), radius,
                    least_points, labels.impl_region());
  return const_view_of(std::move(labels));
}

/// By their range and Doppler bins, in each channel apart. Unused entries get -1.
vsip::impl::Result_view<1, int> cluster(Detections const&, double radius,
                                        vsip::length_type least_points = 1);

} // namespace clvsip
