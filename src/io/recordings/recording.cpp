// From a dataset's pieces to views.

#include "io/recordings/centring.hpp"
#include "io/recordings/dataset.hpp"
#include "io/view_lines.hpp"

#include <clvsip/files.hpp>

#include <algorithm>
#include <cmath>

namespace clvsip
{

namespace fs = std::filesystem;
using namespace vsip;

class Recording::Reader
{
public:
  Reader(fs::path const& path, Recording_options const& options)
    : dataset_(io::open_dataset(path, keeping_warnings(options))),
      name_(dataset_.inputs.back()->name())
  {
    if (options.centre_unsigned && dataset_.format.kind == 'u')
      centring_.emplace(dataset_);
  }

  io::Dataset const& dataset() const { return dataset_; }
  std::vector<std::string> const& warnings() const { return warnings_; }
  std::uint64_t length() const { return dataset_.source->length().value_or(position_); }

  long double zero() const { return centring_ ? centring_->zero() : 0; }

  length_type read(io::Host_array const& frame, long double zero)
  {
    io::require_channels(call, name_, dataset_.metadata.channels, frame);
    io::require_room(call, name_, dataset_.format, frame);
    if (zero != std::floor(zero) && frame.kind != 'f')
      io::reject_view(
          call, "{} is centred between two whole numbers, so the view must be of float or double",
          name_);
    length_type done = 0;
    for (index_type pulse = 0; pulse != frame.size[1]; ++pulse)
      done += read_pulse(frame, pulse, zero);
    return done;
  }

  std::uint64_t skip(std::uint64_t count)
  {
    auto const first = position_;
    auto& source = *dataset_.source;
    while (!source.length() && position_ - first != count)
      position_ += source.at(position_, count - (position_ - first)).length;
    position_ = first + std::min(count, length() - first);
    return position_ - first;
  }

private:
  static constexpr char const* call = "clvsip::Recording::read";

  Recording_options keeping_warnings(Recording_options options)
  {
    options.on_warning = [this, tell = std::move(options.on_warning)](std::string const& text) {
      // A fault may recur in every chunk or capture.
      if (std::ranges::find(warnings_, text) != warnings_.end())
        return;
      warnings_.push_back(text);
      if (tell)
        tell(text);
    };
    return options;
  }

  io::Line line_of(io::Piece const& piece, index_type channel, long double zero)
  {
    io::Line line{dataset_.format, piece.first + channel * piece.channel_step, piece.step,
                  piece.part_step};
    if (dataset_.q_first)
    {
      line.first += line.part_step;
      line.part_step = -line.part_step;
    }
    if (centring_)
      centring_->check(line, piece.length);
    line.zero = zero;
    return line;
  }

  length_type read_pulse(io::Host_array const& frame, index_type pulse, long double zero)
  {
    length_type done = 0;
    while (done != frame.size[2])
    {
      auto const piece = dataset_.source->at(position_, frame.size[2] - done);
      if (piece.length == 0)
        break;
      position_ += piece.length;
      for (index_type channel = 0; channel != frame.size[0]; ++channel)
        io::convert_or_reject(call, name_, line_of(piece, channel, zero),
                              io::line_at(frame, channel, pulse, done), piece.length);
      done += piece.length;
    }
    return done;
  }

  /// Opening the dataset adds to them.
  std::vector<std::string> warnings_;
  io::Dataset dataset_;
  std::string name_;
  std::optional<io::Centring> centring_;
  std::uint64_t position_ = 0;
};

Recording::Recording(fs::path const& path, Recording_options const& options)
  : reader_(std::make_unique<Reader>(path, options))
{}
Recording::Recording(Recording&&) noexcept = default;
Recording& Recording::operator=(Recording&&) noexcept = default;
Recording::~Recording() = default;

Metadata const& Recording::metadata() const { return reader_->dataset().metadata; }
std::string const& Recording::kind() const { return reader_->dataset().kind; }
bool Recording::length_known() const { return reader_->dataset().source->length().has_value(); }
std::uint64_t Recording::length() const { return reader_->length(); }
bool Recording::truncated() const { return reader_->dataset().source->truncated(); }
std::vector<std::string> const& Recording::warnings() const { return reader_->warnings(); }
std::uint64_t Recording::skip(std::uint64_t count) { return reader_->skip(count); }

std::optional<double> Recording::frequency() const
{
  auto const& captures = metadata().captures;
  return captures.empty() ? std::nullopt : captures.front().frequency;
}

bool Recording::reads_from(fs::path const& path) const
{
  return std::ranges::any_of(reader_->dataset().inputs,
                             [&](auto const& input) { return input->is(path); });
}

double Recording::zero() const { return static_cast<double>(reader_->zero()); }

double Recording::full_scale() const
{
  auto const& dataset = reader_->dataset();
  auto const& format = dataset.format;
  if (format.kind == 'f' || format.kind == 'b')
    return 1;
  return std::ldexp(0.5, static_cast<int>(dataset.bits.value_or(8 * format.width)));
}

length_type Recording::read_array(impl::Host_array const& view, bool centres)
{
  return reader_->read(io::as_frame(view), centres ? reader_->zero() : 0);
}

} // namespace clvsip
