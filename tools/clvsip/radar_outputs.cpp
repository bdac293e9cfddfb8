#include "radar_outputs.hpp"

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

Radar_outputs::Radar_outputs(Radar_setup const& setup)
  : setup_(setup), csv_(Report::Style::csv, setup),
    shown_(arguments_.csv == "-" ? Report::Style::csv : Report::Style::table, setup),
    progress_(std::in_place, setup.recording, setup.frames, setup.frame_length())
{
  if (arguments_.map)
    check_map_name(*arguments_.map);
  if (arguments_.csv && arguments_.csv != "-")
    csv_file_.emplace(*arguments_.csv);
}

void Radar_outputs::add(std::uint64_t frame, vsip::const_Matrix<float> map,
                        std::span<clvsip::Detection const> detections,
                        std::span<Direction const> directions)
{
  if (arguments_.map && frame == setup_.map_frame)
  {
    float const reference = std::log10(setup_.scale.levels.full_scale.value_or(1));
    if (format_named_by(*arguments_.map) == "npy")
      clvsip::write_npy(*arguments_.map, 10.F * (vsip::log10(map) - reference));
    else
      clvsip::write_map_png(*arguments_.map, map, detections, setup_.scale);
    has_map_ = true;
  }
  auto const text = [&, is_first = frames_ == 0](Report const& report) {
    return (is_first ? report.header() : "") + report.rows(frame, detections, directions);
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
  progress_->advance(setup_.frame_length());
}

void Radar_outputs::skip(std::uint64_t frame)
{
  ++skipped_;
  progress_->advance(setup_.frame_length());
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
                      counted(frames_, "frame"), of_channels(setup_.frame_size()[0].length()),
                      skipped_ == 0 ? "" : fmt::format("; {} skipped", skipped_)));
}

} // namespace tool
