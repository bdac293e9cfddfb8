// Detections as lines of text. Numbers do not depend on the locale.
#pragma once

#include "directions.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace tool
{

class Report
{
public:
  enum class Style : std::uint8_t { table, csv };

  /// There is a column for each part of the setup's scale that is known, and for each angle that
  /// its array can tell.
  Report(Style style, Radar_setup const& setup) : style_(style), setup_(setup) {}

  std::string header() const;
  /// There is a direction for each detection, or for none.
  std::string rows(std::uint64_t frame, std::span<clvsip::Detection const>,
                   std::span<Direction const>) const;

private:
  struct Cell
  {
    std::string_view column;
    std::string value;
  };

  std::vector<Cell> cells(std::uint64_t frame, clvsip::Detection const&, Direction const&) const;
  std::string line(std::vector<Cell> const&) const;

  Style style_;
  Radar_setup const& setup_;
};

} // namespace tool
