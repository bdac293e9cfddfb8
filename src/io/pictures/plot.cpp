#include "io/pictures/plot.hpp"

#include <vsip/impl/errors.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace clvsip::io
{
namespace
{

constexpr Box plot{124, 24, 768, 512};
constexpr Box bar{plot.left + plot.width + 28, plot.top, 24, plot.height};
/// Takes the room of the bar too.
constexpr Box wide_plot{plot.left, plot.top, 880, plot.height};
constexpr int picture_width = 1056;
constexpr int picture_height = 608;
constexpr int tick_length = 6;
/// From a frame to the labels of its ticks.
constexpr int label_gap = 12;

constexpr Colour paper{255, 255, 255};
constexpr Colour ink{32, 32, 32};
constexpr Colour grid{224, 224, 224};
constexpr Colour curve{44, 114, 142};
constexpr Colour marker{255, 48, 48};

char const* label_of(Level_scale const& scale)
{
  return scale.full_scale ? "Power (dBFS)" : "Power (dB)";
}

double level_of(float power, Level_scale const& scale)
{
  return 10 * std::log10(power / scale.full_scale.value_or(1));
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

/// An end that is not given keeps clear of one that is.
Interval with_ends(Interval const& fitted, Level_scale const& scale)
{
  constexpr double least_span = 1;
  auto const low =
      scale.low.value_or(std::min(fitted.low, scale.high.value_or(HUGE_VAL) - least_span));
  return {low, scale.high.value_or(std::max(fitted.high, low + least_span))};
}

struct Axis : Plot_axis
{
  double value(double bin) const { return bin * scale.value_or(1); }

  Interval interval() const
  {
    auto const [low, high] = std::minmax({value(first_bin - 0.5), value(first_bin + cells - 0.5)});
    return {low, high};
  }

  std::vector<double> ticks() const { return interval().ticks(scale ? 0 : 1); }

  /// The first cell under a pixel, and one past the last.
  std::pair<std::size_t, std::size_t> cells_under(int pixel, int pixels) const
  {
    std::size_t const from_first = value(1) > 0 ? pixel : pixels - 1 - pixel;
    auto const first = from_first * cells / pixels;
    return {first, std::max((from_first + 1) * cells / pixels, first + 1)};
  }
};

/// The level in dB of each pixel, from the bottom row up.
std::vector<double> pixel_levels(Power_at const& power_at, Axis const& across, Axis const& up,
                                 Level_scale const& scale)
{
  std::vector<double> levels;
  for (int y = 0; y != plot.height; ++y)
    for (int x = 0; x != plot.width; ++x)
    {
      auto const [first_row, end_row] = up.cells_under(y, plot.height);
      auto const [first_column, end_column] = across.cells_under(x, plot.width);
      float power = 0;
      for (auto r = first_row; r != end_row; ++r)
        for (auto c = first_column; c != end_column; ++c)
          power = std::max(power, power_at(r, c));
      levels.push_back(level_of(power, scale));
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

void draw_x_axis(Canvas& canvas, Box const& box, Axis const& axis)
{
  for (auto const tick : axis.ticks())
  {
    int const x = axis.interval().x(tick, box);
    canvas.fill({x, box.bottom(), 1, tick_length}, ink);
    canvas.text(x, box.bottom() + label_gap + tick_length, label_of(tick), ink);
  }
  canvas.text(box.left + box.width / 2, picture_height - 24, axis.label, ink);
}

void draw_y_axis(Canvas& canvas, Interval const& interval, std::vector<double> const& ticks,
                 std::string_view title)
{
  for (auto const tick : ticks)
  {
    int const y = interval.y(tick, plot);
    auto const label = label_of(tick);
    canvas.fill({plot.left - tick_length, y, tick_length, 1}, ink);
    canvas.text(plot.left - label_gap - Canvas::text_width(label) / 2, y, label, ink);
  }
  canvas.upward_text(24, plot.top + plot.height / 2, title, ink);
}

void draw_colour_bar(Canvas& canvas, Interval const& colours, char const* title)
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
  canvas.upward_text(picture_width - 28, bar.top + bar.height / 2, title, ink);
}

void draw_ring(Canvas& canvas, int x, int y) { canvas.ring(x, y, 8, 10, marker); }

/// All of the curve that single precision can resolve, with a margin.
Interval curve_interval(std::vector<double> levels)
{
  constexpr double most_span = 160;
  std::erase_if(levels, [](double level) { return !std::isfinite(level); });
  auto const peak = levels.empty() ? 0 : std::ranges::max(levels);
  auto const floor = levels.empty() ? 0 : std::max(std::ranges::min(levels), peak - most_span);
  auto const margin = std::max((peak - floor) / 20, 1.0);
  return {floor - margin, peak + margin};
}

/// Joins the middles of the cells, column of pixels by column.
void draw_curve(Canvas& canvas, std::vector<double> const& levels, Axis const& axis,
                Interval const& heights)
{
  auto const& box = wide_plot;
  auto const point = [&](std::size_t cell) {
    return std::pair(axis.interval().x(axis.value(axis.first_bin + cell), box),
                     heights.y(std::isnan(levels[cell]) ? heights.low : levels[cell], box));
  };
  for (std::size_t cell = 0; cell != levels.size(); ++cell)
  {
    auto const [from_x, from_y] = point(cell == 0 ? 0 : cell - 1);
    auto const [to_x, to_y] = point(cell);
    int const columns = std::max(std::abs(to_x - from_x), 1);
    for (int i = 0; i != columns; ++i)
    {
      auto const [top, bottom] = std::minmax(
          {from_y + (to_y - from_y) * i / columns, from_y + (to_y - from_y) * (i + 1) / columns});
      canvas.fill({from_x + (to_x - from_x) * i / columns, top, 2, bottom - top + 2}, curve);
    }
  }
}

} // namespace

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

void check_axis(char const* call, Plot_axis const& axis)
{
  if (axis.cells == 0)
    vsip::impl::reject(call, "the view is empty.");
  if (axis.scale && !std::isnormal(static_cast<float>(*axis.scale)))
    vsip::impl::reject(call, fmt::format("a bin cannot measure {}.", *axis.scale));
  // Further out, the cells' edges would round to one number.
  if (!(std::abs(axis.first_bin) < 0x1p48))
    vsip::impl::reject(call, fmt::format("an axis cannot start at bin {}.", axis.first_bin));
}

void check_levels(char const* call, Level_scale const& scale)
{
  constexpr double most_db = 1000;
  auto const low = scale.low.value_or(-most_db);
  auto const high = scale.high.value_or(most_db);
  if (!(-most_db <= low && low < high && high <= most_db))
    vsip::impl::reject(
        call, fmt::format("the levels run from {} to {} dB, but must rise, within {} of 0.", low,
                          high, most_db));
  if (auto const power = scale.full_scale.value_or(1); !(power > 0 && std::isfinite(power)))
    vsip::impl::reject(call, fmt::format("the full scale is {}, but must be a power.", power));
}

Canvas plot_cells(Power_at const& power_at, Plot_axis const& x, Plot_axis const& y,
                  Level_scale const& scale, Marks marks)
{
  Axis const across{x};
  Axis const up{y};
  auto const levels = pixel_levels(power_at, across, up, scale);
  auto const colours = with_ends(colour_interval(levels), scale);

  Canvas canvas(picture_width, picture_height, paper);
  draw_cells(canvas, levels, colours);
  draw_x_axis(canvas, plot, across);
  draw_y_axis(canvas, up.interval(), up.ticks(), up.label);
  draw_colour_bar(canvas, colours, label_of(scale));
  for (auto const& [row, column] : marks)
    draw_ring(canvas, across.interval().x(across.value(x.first_bin + column), plot),
              up.interval().y(up.value(y.first_bin + row), plot));
  return canvas;
}

Canvas plot_curve(Power_at const& power_at, Plot_axis const& x, Level_scale const& scale,
                  Marks marks)
{
  Axis const across{x};
  std::vector<double> levels(x.cells);
  for (std::size_t cell = 0; cell != x.cells; ++cell)
    levels[cell] = level_of(power_at(0, cell), scale);
  auto const heights = with_ends(curve_interval(levels), scale);

  Canvas canvas(picture_width, picture_height, paper);
  auto const& box = wide_plot;
  draw_frame(canvas, box);
  canvas.fill(box, paper);
  for (auto const tick : across.ticks())
    canvas.fill({across.interval().x(tick, box), box.top, 1, box.height}, grid);
  for (auto const tick : heights.ticks())
    canvas.fill({box.left, heights.y(tick, box), box.width, 1}, grid);
  draw_curve(canvas, levels, across, heights);
  draw_x_axis(canvas, box, across);
  draw_y_axis(canvas, heights, heights.ticks(), label_of(scale));
  for (auto const& [row, column] : marks)
    if (column < static_cast<double>(x.cells))
      draw_ring(canvas, across.interval().x(across.value(x.first_bin + column), box),
                heights.y(std::fmax(levels[static_cast<std::size_t>(column)], heights.low), box));
  return canvas;
}

} // namespace clvsip::io
