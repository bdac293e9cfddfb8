// Fields on a grid of any dimension, and the Gaussian blur of their exponentials.
#pragma once

#include <clvsip/arrays.hpp>
#include <vsip/selgen.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

namespace transport
{

using namespace vsip;
using clvsip::broadcast;
using clvsip::reshape;

using Sides = std::vector<length_type>;

/// A value for each cell, in row-major order.
using Field = Vector<float>;

/// Potentials grow as the square of the side, yet their fractions matter. So the imaginary part
/// holds a whole number, whose differences are exact, and the real part holds the rest.
using Potential = Vector<cscalar_f>;

auto value(auto const& potential) { return real(potential) + imag(potential); }
Potential as_potential(auto const& field) { return cmplx(field, 0.F); }

/// Cells that are evenly spaced about 0. Lengths are in cells of the finest grid.
struct Grid
{
  dimension_type dimensions() const { return sides.size(); }
  length_type cells() const { return cells_before(dimensions()); }
  float first(dimension_type axis) const { return -0.5F * float(spacing * (sides[axis] - 1)); }

  length_type cells_before(dimension_type axis) const
  {
    return std::accumulate(sides.data(), sides.data() + axis, length_type{1}, std::multiplies());
  }

  Grid coarser() const
  {
    Grid coarse{sides, 2 * spacing};
    for (auto& side : coarse.sides)
      side = (side + 1) / 2;
    return coarse;
  }

  /// A field as a Tensor whose middle dimension is that axis.
  auto along(dimension_type axis, auto const& field) const
  {
    return reshape(field, cells_before(axis), sides[axis], -1);
  }

  /// Each cell's own place along that axis.
  Field coordinate(dimension_type axis) const
  {
    Field const places(cells());
    auto lines = along(axis, places);
    lines = broadcast<1>(ramp(first(axis), float(spacing), sides[axis]), lines);
    return places;
  }

  Sides sides;
  length_type spacing = 1;
};

/// (x - y)^2 / (2 variance), with a row for each y. A cost depends only on x - y, so the rows are
/// windows on one vector, and a long side takes little memory.
inline auto costs_along(dimension_type axis, Grid const& x, Grid const& y, float variance)
{
  auto const rows = y.sides[axis], columns = x.sides[axis];
  auto const unit = std::min(x.spacing, y.spacing);
  auto const down = y.spacing / unit, across = x.spacing / unit;
  auto const window = across * (columns - 1) + 1;
  auto const gaps = ramp(x.first(axis) + y.first(axis), float(unit), down * (rows - 1) + window);
  Vector<float> const costs = 0.5F / variance * sq(gaps);
  return clvsip::sliding_window(costs, window, down)(
      Domain<2>({rows - 1, -1, rows}, {0, stride_type(across), columns}));
}

/// Takes f on one grid to log(sum over x of exp(f(x) - |x - y|^2 / (2 variance))) on another.
class Blur
{
public:
  Blur(Grid const& from, Grid const& to, float variance)
  {
    for (dimension_type axis = 0; axis != from.dimensions(); ++axis)
      costs_.push_back(costs_along(axis, from, to, variance));
  }

  /// By the width of a cell of the first grid.
  Blur(Grid const& from, Grid const& to) : Blur(from, to, float(from.spacing * from.spacing)) {}

  Potential operator()(Potential const& f, dimension_type axis = 0) const
  {
    return axis == costs_.size() ? f : (*this)(pass(f, costs_[axis]), axis + 1);
  }

private:
  using Costs = decltype(costs_along(0, Grid(), Grid(), 0));

  /// Blurs along the first axis and puts it last, so the same two kernels serve every axis.
  static Potential pass(Potential const& f, Costs const& costs)
  {
    auto const lines = reshape(f, costs.size(1), -1);
    Domain<3> const terms(costs.size(0), costs.size(1), lines.size(1));
    auto const whole = broadcast<1, 2>(imag(lines), terms);
    auto const rest = broadcast<1, 2>(real(lines), terms);
    auto const cost = broadcast<0, 1>(costs, terms);

    Matrix<float> const peak = clvsip::round(clvsip::max_along<1>(whole + rest - cost));
    auto const exponent = whole - broadcast<0, 2>(peak, terms) - cost + rest;
    // Terms below the bound add nothing, and a CPU is slow where they underflow.
    auto const sum = clvsip::sum_along<1>(exp(max(exponent, -60.F)));
    Potential const result(peak.size());
    reshape(result, -1, costs.size(0)).transpose() = cmplx(log(sum), peak);
    return result;
  }

  std::vector<Costs> costs_;
};

} // namespace transport
