// The direction of each detection: the peak of Bartlett's spectrum of its snapshot.
#pragma once

#include "radar_setup.hpp"

namespace tool
{

/// In degrees, to the right and up.
struct Direction
{
  double azimuth = 0;
  double elevation = 0;
};

class Direction_finder
{
public:
  explicit Direction_finder(Array const&);

  std::vector<Direction> operator()(vsip::const_Tensor<vsip::cscalar_f> cube,
                                    std::span<clvsip::Detection const>) const;

private:
  std::size_t transmitters_;
  std::vector<Direction> grid_;
  vsip::Matrix<vsip::cscalar_f> steering_;
};

} // namespace tool
