#include "directions.hpp"

#include <numbers>

namespace tool
{
namespace
{

using namespace vsip;

/// The half of space that is ahead.
std::vector<Direction> directions_to_search(Array const& array)
{
  int const per_degree = array.has_width() && array.has_height() ? 2 : 10;
  int const sideways = array.has_width() ? 90 * per_degree : 0;
  // At the poles every azimuth would tie.
  int const upwards = array.has_height() ? 89 * per_degree : 0;
  std::vector<Direction> grid;
  for (int up = -upwards; up <= upwards; ++up)
    for (int right = -sideways; right <= sideways; ++right)
      grid.push_back(
          {static_cast<double>(right) / per_degree, static_cast<double>(up) / per_degree});
  return grid;
}

Matrix<cscalar_f> steering_for(Array const& array, std::vector<Direction> const& grid)
{
  Matrix<float> const positions(array.antennas.size(), 3);
  for (index_type n = 0; n != positions.size(); ++n)
    positions.put(n / 3, n % 3, (array.is_mirrored ? -1 : 1) * array.antennas[n / 3][n % 3]);
  Matrix<float> const angles(2, grid.size());
  for (index_type n = 0; auto const [azimuth, elevation] : grid)
  {
    angles.put(0, n, azimuth * std::numbers::pi / 180);
    angles.put(1, n++, elevation * std::numbers::pi / 180);
  }
  return clvsip::steering_vectors(positions, angles.row(0), angles.row(1));
}

} // namespace

Direction_finder::Direction_finder(Array const& array)
  : transmitters_(array.transmitters), grid_(directions_to_search(array)),
    steering_(steering_for(array, grid_))
{}

std::vector<Direction> Direction_finder::operator()(const_Tensor<cscalar_f> cube,
                                                    std::span<clvsip::Detection const> list) const
{
  // The spectra of a long list would fill the memory.
  constexpr std::size_t batch_values = 1 << 23;
  auto const batch = batch_values / grid_.size();
  std::vector<Direction> directions;
  for (std::size_t first = 0; first < list.size(); first += batch)
  {
    auto const some = clvsip::Detections::from_list(
        list.subspan(first, std::min(batch, list.size() - first)), {cube.size(1), cube.size(2)});
    Matrix<cscalar_f> const snapshots =
        clvsip::compensate_doppler(clvsip::snapshots(cube, some), some, transmitters_);
    Vector<index_type> const peaks(some.capacity());
    clvsip::max_along<1>(clvsip::bartlett(snapshots, steering_), peaks);
    for (index_type n = 0; n != peaks.size(); ++n)
      directions.push_back(grid_[peaks.get(n)]);
  }
  return directions;
}

} // namespace tool
