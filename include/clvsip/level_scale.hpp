// How a picture shows power.
#pragma once

#include <optional>

namespace clvsip
{

struct Level_scale
{
  /// In dB, the ends of the colours or of a curve's axis. By default they fit the levels.
  std::optional<double> low = std::nullopt;
  std::optional<double> high = std::nullopt;
  /// If set, levels are drawn in dBFS: over this power, and not over 1.
  std::optional<double> full_scale = std::nullopt;
};

} // namespace clvsip
