// Levels in dB, drawn with axes.
#pragma once

#include "io/pictures/canvas.hpp"

#include <clvsip/level_scale.hpp>

#include <functional>
#include <optional>
#include <span>
#include <string>

namespace clvsip::io
{

/// From dark to light as `fraction` goes from 0 to 1.
Colour colour_at(double fraction);

/// Its values rise to the right or upwards, even if its bins then fall.
struct Plot_axis
{
  std::size_t cells;
  double first_bin;
  /// What one bin measures. Without it, the ticks count bins.
  std::optional<double> scale;
  std::string label;
};

/// Throws std::invalid_argument for an axis that is empty or has no usable scale.
void check_axis(char const* call, Plot_axis const&);

/// Likewise for ends that are out of order, or for a full scale that is no power.
void check_levels(char const* call, Level_scale const&);

using Power_at = std::function<float(std::size_t row, std::size_t column)>;

/// Cells that get a ring, as their row and column.
using Marks = std::span<std::pair<double, double> const>;

/// A pixel that covers several cells shows the strongest, so that no target is lost.
Canvas plot_cells(Power_at const&, Plot_axis const& x, Plot_axis const& y, Level_scale const&,
                  Marks);

/// Of row 0.
Canvas plot_curve(Power_at const&, Plot_axis const& x, Level_scale const&, Marks);

} // namespace clvsip::io
