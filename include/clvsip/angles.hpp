// From detections to directions of arrival. See docs/angles.md.
//
// A cube is channels x Doppler bins x range bins, as from Range_doppler or Doppler_filter. A
// snapshot is the values of all channels in one cell. `steering` has a row for each direction, as
// from steering_vectors.
#pragma once

#include <clvsip/impl/angles.hpp>
#include <clvsip/pulses.hpp>

namespace clvsip
{

/// Each detection's snapshot, as detections x channels. Unused entries get zeros.
template <vsip::impl::View_of_dim<3> Cube>
auto snapshots(Cube const& cube, Detections const& detections)
{
  using namespace vsip::impl;
  using T = std::complex<Precision_of<Cube>>;
  Strided<2, T> result({detections.capacity(), cube.size(0)});
  submit_snapshots(stored_input(converted<T>(cube)).impl_region(), detections, 0,
                   result.impl_region());
  return const_view_of(std::move(result));
}

/// Those of the (2 reach + 1)^2 cells around each detection, row by row, as detections x channels x
/// cells, for batch_covariance. Doppler wraps round, and cells beyond the ranges are zeros.
template <vsip::impl::View_of_dim<3> Cube>
auto snapshots(Cube const& cube, Detections const& detections, vsip::length_type reach)
{
  using namespace vsip::impl;
  using T = std::complex<Precision_of<Cube>>;
  Strided<3, T> result({detections.capacity(), cube.size(0), cells_within(reach)});
  submit_snapshots(stored_input(converted<T>(cube)).impl_region(), detections, reach,
                   result.impl_region());
  return const_view_of(std::move(result));
}

// If transmitters take equal turns, a target moves between them. These take out the phase which
// that adds. The channels are the receivers for the first turn, then for the second, and so on. The
// results are expressions.

/// For every cell of a cube.
template <vsip::impl::View_of_dim<3> Cube>
auto compensate_doppler(Cube const& cube, vsip::length_type transmitters)
{
  auto const bins = cube.size(1);
  auto const first = -static_cast<vsip::index_difference_type>(bins / 2);
  return vsip::impl::undo_turns<0, 1>(cube, vsip::ramp<vsip::index_difference_type>(first, 1, bins),
                                      bins, transmitters);
}

/// For either kind of snapshots, by the Doppler bins of their detections.
template <vsip::impl::Batch Snapshots>
auto compensate_doppler(Snapshots const& snapshots, Detections const& detections,
                        vsip::length_type transmitters)
{
  vsip::impl::check_snapshots(vsip::impl::shape_of(snapshots.impl_sizes()), detections);
  return vsip::impl::undo_turns<1, 0>(snapshots, detections.doppler_bin,
                                      detections.map_size[0].length(), transmitters);
}

// The spectra take a batch of covariances R, and give batch x directions. For each steering vector
// a, Bartlett's is herm(a) R a. The other two read the lower triangle of R, whose order is at most
// 64, and are NaN if that is not finite.

/// A Matrix has one snapshot x in each row, and gives |herm(a) x|^2.
template <vsip::impl::Batch Input, vsip::impl::View_of_dim<2> Steering>
auto bartlett(Input const& batch, Steering const& steering)
{
  using namespace vsip::impl;
  using T = std::complex<Precision_of<Input, Steering>>;
  check_steering("clvsip::bartlett", shape_of(batch.impl_sizes()), shape_of(steering.impl_sizes()));
  auto const vectors = const_view_of(stored_input(converted<T>(steering)));
  if constexpr (Input::dim == 2)
    return vsip::magsq(vsip::prodh(view_as<T>(batch), vectors));
  else
  {
    auto const products = steer_rows(vsip::Tensor<T>(view_as<T>(batch)), vectors);
    return sum_along<1>(vsip::real(vsip::jmul(products, broadcast<2, 1>(vectors, products))));
  }
}

/// 1 / (herm(a) inverse(R) a). First, `loading` times the mean of R's diagonal is added to that
/// diagonal. Eigenvalues that are lost in rounding count as large as their error.
template <vsip::impl::View_of_dim<3> Covariances, vsip::impl::View_of_dim<2> Steering>
auto capon(Covariances const& covariances, Steering const& steering, double loading = 0)
{
  using namespace vsip::impl;
  using Real = Precision_of<Covariances, Steering>;
  using Limits = std::numeric_limits<Real>;
  check_steering("clvsip::capon", shape_of(covariances.impl_sizes()),
                 shape_of(steering.impl_sizes()));
  check_loading(loading);
  Subspaces<Real> const subspaces(covariances);
  auto const& values = subspaces.values;
  // In units of the greatest eigenvalue, no weight can overflow.
  auto const greatest = vsip::max(values.col(values.size(1) - 1), Limits::min());
  auto const added = broadcast<0>(static_cast<Real>(loading) * mean_along<1>(values), values);
  auto const relative = (values + added) / broadcast<0>(greatest, values);
  auto const spectrum =
      subspaces.spectrum(vsip::recip(vsip::max(relative, Limits::epsilon())), steering);
  return broadcast<0>(greatest, spectrum) * spectrum;
}

/// 1 / |herm(E) a|^2, where E has the eigenvectors of R but for the strongest `sources`.
template <vsip::impl::View_of_dim<3> Covariances, vsip::impl::View_of_dim<2> Steering>
auto music(Covariances const& covariances, Steering const& steering, vsip::length_type sources)
{
  using namespace vsip::impl;
  using Real = Precision_of<Covariances, Steering>;
  check_steering("clvsip::music", shape_of(covariances.impl_sizes()),
                 shape_of(steering.impl_sizes()));
  check_sources(sources, covariances.size(1));
  vsip::Matrix<Real> const ones(covariances.size(0), covariances.size(1) - sources, Real(1));
  return Subspaces<Real>(covariances).spectrum(ones, steering);
}

} // namespace clvsip
