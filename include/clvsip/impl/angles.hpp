// What <clvsip/angles.hpp> is made of.
#pragma once

#include <clvsip/arrays.hpp>
#include <clvsip/detections.hpp>
#include <clvsip/linalg.hpp>
#include <vsip/selgen.hpp>

namespace vsip::impl
{

/// How many cells are within `reach` bins of one. Throws if that is over the limit.
length_type cells_within(length_type reach);
/// `output` is detections x channels, and with a `reach`, x the cells around each detection.
void submit_snapshots(Region const& cube, clvsip::Detections const&, length_type reach,
                      Region const& output);

// These throw std::invalid_argument.
void check_transmitters(length_type channels, length_type transmitters);
void check_snapshots(Shape const& snapshots, clvsip::Detections const&);
void check_steering(char const* call, Shape const& batch, Shape const& steering);
void check_loading(double loading);
void check_sources(length_type sources, length_type channels);

/// Turns each value back by the phase that its Doppler bin, of so many, gains between the first
/// transmitter's turn and that of its channel.
template <dimension_type Channel_axis, dimension_type Bin_axis, View Values>
auto undo_turns(Values const& values, View auto const& doppler_bins, length_type bins,
                length_type transmitters)
{
  using Real = Precision_of<Values>;
  auto const channels = values.size(Channel_axis);
  check_transmitters(channels, transmitters);
  auto const turn = ramp<length_type>(0, 1, channels) / (channels / transmitters);
  auto const step = -2 * std::numbers::pi / static_cast<double>(bins * transmitters);
  return values * euler(static_cast<Real>(step) *
                        clvsip::broadcast<Channel_axis>(view_as<Real>(turn), values) *
                        clvsip::broadcast<Bin_axis>(view_as<Real>(doppler_bins), values));
}

/// The product of each row of each matrix with each of the `steering` vectors, as batch x rows x
/// directions.
template <typename T>
auto steer_rows(Tensor<T> const& matrices, View auto const& steering)
{
  auto const [batch, rows, columns] = matrices.impl_sizes();
  return clvsip::reshape(prodt(clvsip::reshape(matrices, batch * rows, columns), steering), batch,
                         rows, steering.size(0));
}

/// Hermitian matrices as their eigenvalues, which rise, and their eigenvectors, in rows.
template <typename Real>
struct Subspaces
{
  using T = complex<Real>;

  explicit Subspaces(View auto const& covariances)
    : values(covariances.size(0), covariances.size(1)),
      vectors(covariances.size(0), covariances.size(1), covariances.size(1)),
      is_finite(
          clvsip::batch_hermitian_eigen(covariances, values, vectors.template transpose<0, 2, 1>()))
  {}

  /// 1 over the sum of weight |herm(eigenvector) a|^2, for the first eigenvectors. As a sum of
  /// squares, it keeps its digits where it is small, which is at the peaks.
  auto spectrum(View auto const& weights, View auto const& steering) const
  {
    Tensor<T> const first = vectors(Domain<3>(weights.size(0), weights.size(1), vectors.size(2)));
    auto const projections = steer_rows(first, conj(view_as<T>(steering)));
    auto const sums =
        clvsip::sum_along<1>(clvsip::broadcast<0, 1>(weights, projections) * magsq(projections));
    return ite(clvsip::broadcast<0>(is_finite, sums), recip(sums),
               std::numeric_limits<Real>::quiet_NaN());
  }

  Matrix<Real> values;
  Tensor<T> vectors;
  Vector<bool> is_finite;
};

} // namespace vsip::impl
