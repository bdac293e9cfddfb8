#pragma once

#include "ir/interface.hpp"

namespace vsip::impl::primitive
{

/// DBSCAN: gives an i32 label for each row of `points`. Its first stage is idle.
///
/// Two points are near if the squares of their differences, rounded and added up in order, come to
/// at most `square_radius`. A core point is near `least_points`, and core points that are near are
/// in one cluster. Clusters are numbered in the order of their first core points. Any other point
/// gets the least number among the core points near it, or else -1.
struct Clustering
{
  Type type;
  Region points;
  Scalar square_radius;
  std::int64_t least_points;

  std::string name() const { return "clustering"; }
  Accesses accesses() const { return {{points}}; }
  void list_parameters(Parameters& all)
  {
    all.add(points.operand);
    all.add_value(square_radius.bytes);
  }
  Axes axes(int) const { return {{0}}; }
  void move_axes(Dimensions const&, int) {}
  Reads reads() const { return Reads::freely; }
  Cost cost(Shape const&, Shape const& out) const
  {
    return {Cost_class::fir, elements(out) * elements(points.shape) / fir_class_taps, 1, 4};
  }
  bool operator==(Clustering const&) const = default;
};

} // namespace vsip::impl::primitive
