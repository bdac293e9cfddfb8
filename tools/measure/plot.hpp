// Charts as SVG.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace measure
{

/// One for each tick, or fewer. Those that are missing or not positive are not drawn.
using Series = std::vector<std::optional<double>>;

struct Panel
{
  std::string title;
  /// One for each entry of the legend.
  std::vector<Series> series;
};

/// Panels that share their axes and their legend.
struct Figure
{
  /// Lines are on a logarithmic scale, and bars on a linear one.
  enum class Style : std::uint8_t { lines, bars };

  Style style;
  std::string title;
  /// Lines under the title, which name the hardware.
  std::vector<std::string> notes;
  std::string x_label;
  std::string y_label;
  /// Evenly spaced along x. What follows a ^ is raised.
  std::vector<std::string> ticks;
  std::vector<std::string> legend;
  std::vector<Panel> panels = {};
};

/// It brings its own background, so it reads the same on a light page and on a dark one.
std::string to_svg(Figure const&);

} // namespace measure
