// The library's pictures of views.

#include "io/pictures/plot.hpp"
#include "io/pictures/raster.hpp"

#include <clvsip/files.hpp>
#include <clvsip/radar.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clvsip
{
namespace
{

using namespace vsip;
namespace fs = std::filesystem;

struct Unit
{
  double size;
  char const* name;
};

/// The largest that leaves `value` at 1 or more.
Unit unit_for(double value, std::initializer_list<Unit> rising)
{
  auto chosen = *rising.begin();
  for (auto const& unit : rising)
    if (std::abs(value) >= unit.size)
      chosen = unit;
  return chosen;
}

Unit frequency_unit(double hertz)
{
  return unit_for(hertz, {{1, "Hz"}, {1e3, "kHz"}, {1e6, "MHz"}, {1e9, "GHz"}});
}

/// Ticks give the offset from the centre, because a narrow band far up would need many digits.
io::Plot_axis frequency_axis(length_type bins, Spectrum_scale const& scale)
{
  auto const first = static_cast<double>(scale.first_bin);
  if (!scale.bin_width)
    return {bins, first, std::nullopt, "Frequency bin"};
  auto const unit = frequency_unit(*scale.bin_width * bins / 2);
  std::string origin;
  if (auto const centre = scale.centre.value_or(0); centre != 0)
    origin = fmt::format(" from {:.10g} {}", centre / frequency_unit(centre).size,
                         frequency_unit(centre).name);
  return {bins, first, *scale.bin_width / unit.size,
          fmt::format("Frequency ({}{})", unit.name, origin)};
}

io::Plot_axis time_axis(length_type rows, Spectrum_scale const& scale)
{
  if (!scale.row_interval)
    return {rows, 0, std::nullopt, "Row"};
  auto const unit =
      unit_for(scale.start + *scale.row_interval * rows, {{1e-6, "us"}, {1e-3, "ms"}, {1, "s"}});
  return {rows, 0.5 + scale.start / *scale.row_interval, *scale.row_interval / unit.size,
          fmt::format("Time ({})", unit.name)};
}

void write_cells(char const* call, fs::path const& path, const_Matrix<scalar_f> power,
                 io::Plot_axis const& x, io::Plot_axis const& y, Level_scale const& levels,
                 io::Marks marks = {})
{
  io::check_axis(call, x);
  io::check_axis(call, y);
  io::check_levels(call, levels);
  io::plot_cells([&](index_type r, index_type c) { return power.get(r, c); }, x, y, levels, marks)
      .save(path);
}

void write_curve(char const* call, fs::path const& path, const_Vector<scalar_f> power,
                 io::Plot_axis const& x, Level_scale const& levels, io::Marks marks = {})
{
  io::check_axis(call, x);
  io::check_levels(call, levels);
  io::plot_curve([&](index_type, index_type bin) { return power.get(bin); }, x, levels, marks)
      .save(path);
}

std::pair<double, double> ends_of(const_Matrix<scalar_f> values, Png_options const& options)
{
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  for (index_type r = 0; r != values.size(0); ++r)
    for (index_type c = 0; c != values.size(1); ++c)
      if (double const value = values.get(r, c); std::isfinite(value))
      {
        least = std::min(least, value);
        greatest = std::max(greatest, value);
      }
  auto const low = options.low.value_or(std::min(least, options.high.value_or(least)));
  auto const high = options.high.value_or(std::max(greatest, low));
  if (!std::isfinite(options.low.value_or(0)) || !std::isfinite(options.high.value_or(0)) ||
      (options.low && options.high && low >= high))
    impl::reject(
        "clvsip::write_png",
        fmt::format("the scale runs from {} to {}, but must be finite and rise.", low, high));
  return {low, high};
}

} // namespace

void write_png(fs::path const& path, const_Matrix<scalar_f> values, Png_options const& options)
{
  auto const rows = values.size(0);
  auto const columns = values.size(1);
  io::check_matrix_size("clvsip::write_png", rows, columns);
  auto const [low, high] = ends_of(values, options);

  io::Canvas canvas(columns, rows, {});
  for (index_type r = 0; r != rows; ++r)
    for (index_type c = 0; c != columns; ++c)
    {
      auto const position = (values.get(r, c) - low) / (high - low);
      auto const fraction = position > 0 ? std::min(position, 1.0) : 0;
      auto const grey = static_cast<std::uint8_t>(std::lround(255 * fraction));
      canvas.put(c, r, options.grey ? io::Colour{grey, grey, grey} : io::colour_at(fraction));
    }
  canvas.save(path);
}

void write_spectrum_png(fs::path const& path, const_Vector<scalar_f> power,
                        Spectrum_scale const& scale)
{
  write_curve("clvsip::write_spectrum_png", path, power, frequency_axis(power.size(), scale),
              scale.levels);
}

void write_spectrogram_png(fs::path const& path, const_Matrix<scalar_f> power,
                           Spectrum_scale const& scale)
{
  write_cells("clvsip::write_spectrogram_png", path, power, frequency_axis(power.size(1), scale),
              time_axis(power.size(0), scale), scale.levels);
}

void write_map_png(fs::path const& path, const_Matrix<scalar_f> map,
                   std::span<Detection const> detections, Map_scale const& scale)
{
  char const* const call = "clvsip::write_map_png";
  auto const zero_doppler = static_cast<index_difference_type>(map.size(0) / 2);
  std::vector<std::pair<double, double>> marks;
  for (auto const& detection : detections)
    marks.emplace_back(zero_doppler + detection.doppler_bin, detection.range_bin);
  io::Plot_axis const ranges{map.size(1), scale.range ? scale.first_range / *scale.range : 0,
                             scale.range, scale.range ? "Range (m)" : "Range bin"};
  if (map.size(0) == 1)
    return write_curve(call, path, map.row(0), ranges, scale.levels, marks);
  write_cells(call, path, map, ranges,
              {map.size(0), -static_cast<double>(zero_doppler), scale.velocity,
               scale.velocity ? "Velocity (m/s)" : "Doppler bin"},
              scale.levels, marks);
}

} // namespace clvsip
