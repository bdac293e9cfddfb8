// The picture of a range-Doppler map.

#include "ext/canvas.hpp"

#include <clvsip/files.hpp>
#include <clvsip/radar.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace clvsip
{
namespace
{

using namespace vsip;
using ext::Box;
using ext::Canvas;
using ext::Colour;

constexpr Box plot{124, 24, 768, 512};
constexpr Box bar{plot.left + plot.width + 28, plot.top, 24, plot.height};
constexpr int picture_width = 1056;
constexpr int picture_height = 608;
constexpr int tick_length = 6;
/// From a frame to the labels of its ticks.
constexpr int label_gap = 12;

constexpr Colour paper{255, 255, 255};
constexpr Colour ink{32, 32, 32};
constexpr Colour marker{255, 48, 48};

/// Viridis, by Nathaniel Smith and Stefan van der Walt (CC0), whose lightness rises evenly.
Colour colour_at(double fraction)
{
  constexpr std::array<Colour, 9> stops{{{68, 1, 84},
                                         {71, 45, 123},
                                         {59, 82, 139},
                                         {44, 114, 142},
                                         {33, 145, 140},
                                         {40, 174, 128},
                                         {94, 201, 98},
                                         {173, 220, 48},
                                         {253, 231, 37}}};
  auto const position = std::clamp(fraction, 0.0, 1.0) * (stops.size() - 1);
  auto const below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
  auto const mix = [&](std::uint8_t Colour::* part) {
    return static_cast<std::uint8_t>(
        std::lround(std::lerp(stops[below].*part, stops[below + 1].*part, position - below)));
  };
  return {mix(&Colour::red), mix(&Colour::green), mix(&Colour::blue)};
}

/// The values along one side of a box.
struct Interval
{
  double low;
  double high;

  double fraction(double value) const { return (value - low) / (high - low); }
  int x(double value, Box const& box) const { return box.left + pixel(value, box.width); }
  int y(double value, Box const& box) const { return box.bottom() - 1 - pixel(value, box.height); }

  /// Multiples of 1, 2 or 5 times a power of ten, at least `least_step` apart.
  std::vector<double> ticks(double least_step = 0) const
  {
    auto const wanted = std::max((high - low) / 9, least_step);
    auto const decade = std::pow(10, std::floor(std::log10(wanted)));
    auto const digit = wanted / decade;
    auto const step = decade * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
    std::vector<double> values;
    for (auto n = std::llround(std::ceil(low / step)); n * step <= high; ++n)
      values.push_back(n * step);
    return values;
  }

private:
  int pixel(double value, int pixels) const
  {
    return static_cast<int>(std::clamp(fraction(value) * pixels, 0.0, pixels - 1.0));
  }
};

/// One axis of the map. Its values rise to the right or upwards, even if its bins then fall.
struct Axis
{
  length_type cells;
  double first_bin;
  std::optional<double> scale;

  double value(double bin) const { return bin * scale.value_or(1); }

  Interval interval() const
  {
    auto const [low, high] = std::minmax({value(first_bin - 0.5), value(first_bin + cells - 0.5)});
    return {low, high};
  }

  std::vector<double> ticks() const { return interval().ticks(scale ? 0 : 1); }

  /// The first cell under a pixel, and one past the last.
  std::pair<index_type, index_type> cells_under(int pixel, int pixels) const
  {
    index_type const from_first = value(1) > 0 ? pixel : pixels - 1 - pixel;
    auto const first = from_first * cells / pixels;
    return {first, std::max((from_first + 1) * cells / pixels, first + 1)};
  }
};

/// The level in dB of each pixel, from the bottom row up. A pixel that covers several cells shows
/// the strongest, so that no target is lost.
std::vector<double> pixel_levels(const_Matrix<scalar_f> map, Axis const& range, Axis const& doppler)
{
  std::vector<double> levels;
  for (int y = 0; y != plot.height; ++y)
    for (int x = 0; x != plot.width; ++x)
    {
      auto const [first_row, end_row] = doppler.cells_under(y, plot.height);
      auto const [first_column, end_column] = range.cells_under(x, plot.width);
      scalar_f power = 0;
      for (auto r = first_row; r != end_row; ++r)
        for (auto c = first_column; c != end_column; ++c)
          power = std::max(power, map(r, c));
      levels.push_back(10 * std::log10(power));
    }
  return levels;
}

/// From just under the noise to the peak.
Interval colour_interval(std::vector<double> levels)
{
  constexpr double least_span = 10;
  constexpr double most_span = 100;
  std::erase_if(levels, [](double level) { return !std::isfinite(level); });
  if (levels.empty())
    return {0, least_span};
  auto const lowest_tenth = levels.begin() + std::ssize(levels) / 10;
  std::ranges::nth_element(levels, lowest_tenth);
  auto const peak = std::ranges::max(levels);
  return {std::clamp(*lowest_tenth, peak - most_span, peak - least_span), peak};
}

std::string label_of(double tick) { return fmt::format("{:.7g}", tick); }

void draw_frame(Canvas& canvas, Box const& box)
{
  canvas.fill({box.left - 1, box.top - 1, box.width + 2, box.height + 2}, ink);
}

void draw_cells(Canvas& canvas, std::vector<double> const& levels, Interval const& colours)
{
  draw_frame(canvas, plot);
  auto level = levels.begin();
  for (int y = plot.bottom() - 1; y >= plot.top; --y)
    for (int x = plot.left; x != plot.right(); ++x)
      canvas.put(x, y, colour_at(colours.fraction(*level++)));
}

void draw_range_axis(Canvas& canvas, Axis const& range)
{
  for (auto const tick : range.ticks())
  {
    int const x = range.interval().x(tick, plot);
    canvas.fill({x, plot.bottom(), 1, tick_length}, ink);
    canvas.text(x, plot.bottom() + label_gap + tick_length, label_of(tick), ink);
  }
  canvas.text(plot.left + plot.width / 2, picture_height - 24,
              range.scale ? "Range (m)" : "Range bin", ink);
}

void draw_doppler_axis(Canvas& canvas, Axis const& doppler)
{
  for (auto const tick : doppler.ticks())
  {
    int const y = doppler.interval().y(tick, plot);
    auto const label = label_of(tick);
    canvas.fill({plot.left - tick_length, y, tick_length, 1}, ink);
    canvas.text(plot.left - label_gap - Canvas::text_width(label) / 2, y, label, ink);
  }
  canvas.upward_text(24, plot.top + plot.height / 2,
                     doppler.scale ? "Velocity (m/s)" : "Doppler bin", ink);
}

void draw_colour_bar(Canvas& canvas, Interval const& colours)
{
  draw_frame(canvas, bar);
  for (int y = 0; y != bar.height; ++y)
    canvas.fill({bar.left, bar.bottom() - 1 - y, bar.width, 1}, colour_at(y / (bar.height - 1.0)));
  for (auto const tick : colours.ticks())
  {
    int const y = colours.y(tick, bar);
    auto const label = label_of(tick);
    canvas.fill({bar.right(), y, tick_length, 1}, ink);
    canvas.text(bar.right() + label_gap + Canvas::text_width(label) / 2, y, label, ink);
  }
  canvas.upward_text(picture_width - 28, bar.top + bar.height / 2, "Power (dB)", ink);
}

} // namespace

void write_map_png(std::filesystem::path const& path, const_Matrix<scalar_f> map,
                   std::span<Detection const> detections, Map_scale const& scale)
{
  if (map.size() == 0)
    throw std::invalid_argument("clvsip::write_map_png: the map is empty.");
  for (auto const bin : {scale.range, scale.velocity})
    if (bin && !std::isnormal(static_cast<float>(*bin)))
      throw std::invalid_argument(
          fmt::format("clvsip::write_map_png: a bin cannot measure {}.", *bin));

  auto const zero_doppler = map.size(0) / 2;
  Axis const range{map.size(1), 0, scale.range};
  Axis const doppler{map.size(0), -static_cast<double>(zero_doppler), scale.velocity};
  auto const levels = pixel_levels(map, range, doppler);
  auto const colours = colour_interval(levels);

  Canvas canvas(picture_width, picture_height, paper);
  draw_cells(canvas, levels, colours);
  draw_range_axis(canvas, range);
  draw_doppler_axis(canvas, doppler);
  draw_colour_bar(canvas, colours);
  for (auto const& detection : detections)
    canvas.ring(range.interval().x(range.value(detection.range_bin), plot),
                doppler.interval().y(doppler.value(detection.doppler_bin), plot), 8, 10, marker);

  Output_file file(path);
  file.write(canvas.png());
  file.commit();
}

} // namespace clvsip
