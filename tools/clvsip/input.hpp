// What the commands that read a recording share.
#pragma once

#include "commands.hpp"
#include "console.hpp"
#include "formats.hpp"

#include <clvsip/files.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace tool
{

inline std::string input_name(std::string const& path)
{
  return path == "-" ? "standard input" : path;
}

/// For a summary, so that a wrong guess at an array's axes shows.
inline std::string of_channels(std::size_t count)
{
  return count == 1 ? "" : fmt::format(" of {} channels", count);
}

inline void warn(Input_arguments const& input, std::string const& text)
{
  complain(fmt::format("warning: {}: {}", input_name(input.path), text));
}

/// Samples or frames, from `first` up to `end`.
struct Stretch
{
  static constexpr std::uint64_t endless = std::uint64_t{1} << 62;

  std::uint64_t first = 0;
  std::uint64_t end = endless;
};

/// Those that start within --start and --duration. `interval()` gives the seconds between two.
Stretch stretch_of(Input_arguments const& input, auto const& interval)
{
  auto const first_from = [&](double seconds) {
    // A time that was meant to be a start may have rounded to just after it.
    auto const count = std::ceil(seconds / interval() * (1 - 1e-14));
    return static_cast<std::uint64_t>(std::min<double>(count, Stretch::endless));
  };
  return {input.start ? first_from(*input.start) : 0,
          input.duration ? first_from(input.start.value_or(0) + *input.duration)
                         : Stretch::endless};
}

using Paths = std::initializer_list<std::optional<std::string>>;

/// Refuses an output that is one of the recording's files, another input, or another output.
inline void check_outputs(clvsip::Recording const& recording, Paths outputs, Paths inputs = {})
{
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  for (auto const& output : outputs)
  {
    std::error_code reported_on_opening;
    if (!output || output == "-" || fs::is_other(*output, reported_on_opening))
      continue;
    auto const is_output = [&](auto const& input) {
      return input && fs::equivalent(*input, *output, reported_on_opening);
    };
    if (recording.reads_from(*output) || std::ranges::any_of(inputs, is_output))
      fail("{}: it is an input, and would be overwritten; choose another name", *output);
    auto file = fs::weakly_canonical(fs::absolute(*output), reported_on_opening);
    if (!file.empty() && std::ranges::find(files, file) != files.end())
      fail("{}: two outputs have this name; choose another for one of them", *output);
    files.push_back(std::move(file));
  }
}

/// The commands take the samples for one stream, even where the captures say that they are not.
inline void warn_of_breaks(Input_arguments const& input, clvsip::Recording const& recording)
{
  auto const retunes = [](clvsip::Capture const& a, clvsip::Capture const& b) {
    return a.frequency && b.frequency && a.frequency != b.frequency;
  };
  auto const loses = [](clvsip::Capture const& a, clvsip::Capture const& b) {
    return b.global_index &&
           *b.global_index - a.global_index.value_or(a.start) != b.start - a.start;
  };
  auto const& captures = recording.metadata().captures;
  if (auto const last = std::ranges::adjacent_find(captures, retunes); last != captures.end())
    warn(input, fmt::format("the frequency changes at sample {}, which is ignored", last[1].start));
  if (auto const last = std::ranges::adjacent_find(captures, loses); last != captures.end())
    warn(input, fmt::format("samples were lost before sample {}, which is ignored", last[1].start));
}

/// Shows how far a long run has come, if standard error is a terminal.
class Progress
{
public:
  /// The stretch counts `unit` samples at a time.
  explicit Progress(clvsip::Recording const& recording, Stretch const& stretch = {},
                    std::uint64_t unit = 1)
    : total_(recording.length_known()
                 ? (std::min(recording.length() / unit, stretch.end) - stretch.first) * unit
                 : 0)
  {}

  void advance(std::uint64_t samples)
  {
    done_ += samples;
    if (Clock::now() < due_)
      return;
    due_ = Clock::now() + std::chrono::milliseconds(200);
    text_ = fmt::format("{:.1f} million samples", done_ / 1e6);
    if (total_ != 0)
      text_ = fmt::format("{} of {:.1f} million ({}%)", text_, total_ / 1e6, done_ * 100 / total_);
    line_.emplace(text_);
  }

  void print_above(std::string const& results)
  {
    if (results.empty())
      return;
    line_.reset();
    print(results);
    if (!text_.empty())
      line_.emplace(text_);
  }

private:
  using Clock = std::chrono::steady_clock;

  std::uint64_t total_;
  std::uint64_t done_ = 0;
  Clock::time_point due_ = Clock::now() + std::chrono::milliseconds(500);
  std::string text_;
  std::optional<Status_line> line_;
};

} // namespace tool
