// What `clvsip radar` prints and writes.
#pragma once

#include "report.hpp"

namespace tool
{

class Radar_outputs
{
public:
  /// Fails if an output cannot be what its name says.
  explicit Radar_outputs(Radar_setup const&);

  void add(std::uint64_t frame, vsip::const_Matrix<float> map, std::span<clvsip::Detection const>,
           std::span<Direction const>);
  void skip(std::uint64_t frame);

  std::uint64_t frames() const { return frames_; }
  bool lacks_map() const { return arguments_.map && !has_map_; }

  /// Puts the CSV file in place, with the frames so far.
  void commit();
  /// The end of a message, which says what that file holds.
  std::string kept() const;
  void print_summary() const;

private:
  Radar_setup const& setup_;
  Radar_arguments const& arguments_ = setup_.arguments;
  Report csv_;
  Report shown_;
  std::optional<clvsip::Output_file> csv_file_;
  std::optional<Progress> progress_;
  std::uint64_t frames_ = 0;
  std::uint64_t skipped_ = 0;
  std::uint64_t detections_ = 0;
  bool has_map_ = false;
  bool has_csv_ = false;
};

} // namespace tool
