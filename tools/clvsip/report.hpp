// Detections as lines of text. Numbers do not depend on the locale.
#pragma once

#include <clvsip/radar.hpp>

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

  /// There is a column for each part of `scale` that is known.
  Report(Style style, clvsip::Map_scale const& scale) : style_(style), scale_(scale) {}

  std::string header() const;
  std::string rows(std::uint64_t frame, std::span<clvsip::Detection const>) const;

private:
  struct Cell
  {
    std::string_view column;
    std::string value;
  };

  std::vector<Cell> cells(std::uint64_t frame, clvsip::Detection const&) const;
  std::string line(std::vector<Cell> const&) const;

  Style style_;
  clvsip::Map_scale scale_;
};

} // namespace tool
