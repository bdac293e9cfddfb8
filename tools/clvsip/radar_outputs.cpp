#include "radar_outputs.hpp"

#include "formats.hpp"

#include <vsip/math.hpp>

namespace tool
{
namespace
{

void check_map_name(std::string const& name)
{
  if (name == "-")
    fail("only --csv takes - for standard output");
  if (auto const format = format_named_by(name).value_or("png"); format != "png" && format != "npy")
    fail("{}: --map writes .png or .npy, not .{}", name, format);
}

} // namespace

Radar_outputs::Radar_outputs(Radar_arguments const& arguments, clvsip::Recording const& recording,
                             clvsip::Map_scale const& scale)
  : arguments_(arguments), channels_(recording.channels()), scale_(scale),
    csv_(Report::Style::csv, scale),
    shown_(arguments.csv == "-" ? Report::Style::csv : Report::Style::table, scale),
    progress_(recording)
{
  if (arguments.map)
    check_map_name(*arguments.map);
  if (arguments.csv && arguments.csv != "-")
    csv_file_.emplace(*arguments.csv);
}

void Radar_outputs::add(std::uint64_t frame, vsip::const_Matrix<float> map,
                        std::span<clvsip::Detection const> detections)
{
  if (arguments_.map && frame == arguments_.map_frame)
  {
    if (format_named_by(*arguments_.map) == "npy")
      clvsip::write_npy(*arguments_.map, 10.F * vsip::log10(map));
    else
      clvsip::write_map_png(*arguments_.map, map, detections, scale_);
    has_map_ = true;
  }
  auto const text = [&, is_first = frames_ == 0](Report const& report) {
    return (is_first ? report.header() : "") + report.rows(frame, detections);
  };
  // A file that fails is gone, and there is nothing to commit.
  if (auto file = std::exchange(csv_file_, std::nullopt))
  {
    file->write(text(csv_));
    csv_file_ = std::move(file);
  }
  ++frames_;
  detections_ += detections.size();
  progress_->print_above(text(shown_));
  progress_->advance(arguments_.pulses * arguments_.samples);
}

void Radar_outputs::skip(std::uint64_t frame)
{
  ++skipped_;
  progress_->advance(arguments_.pulses * arguments_.samples);
  warn(arguments_.recording,
       fmt::format("frame {} is skipped, because a sample is NaN, infinite or too large", frame));
}

void Radar_outputs::commit()
{
  progress_.reset();
  // With no frame to keep, an older file is worth more.
  if (auto file = std::exchange(csv_file_, std::nullopt); file && frames_ != 0)
  {
    file->commit();
    has_csv_ = true;
  }
}

std::string Radar_outputs::kept() const
{
  return has_csv_ ? fmt::format("; {} has {}", *arguments_.csv, counted(frames_, "frame")) : "";
}

void Radar_outputs::print_summary() const
{
  if (arguments_.csv != "-")
    print(fmt::format("{} in {}{}{}\n", counted(detections_, "detection"),
                      counted(frames_, "frame"), of_channels(channels_),
                      skipped_ == 0 ? "" : fmt::format("; {} skipped", skipped_)));
}

} // namespace tool
