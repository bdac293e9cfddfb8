// How a FIR filter on the host reads its channels.
#pragma once

#include "cpu/evaluator.hpp"
#include "cpu/plain_stage.hpp"
#include "cpu/ranges.hpp"

namespace vsip::impl::cpu
{

/// How many inputs before its newest an output can meet.
inline std::int64_t order_of(primitive::Fir const& fir)
{
  return (fir.length - 1) / fir.interpolation;
}

/// Interleaved channels share their cache lines, so a thread reads and writes a *band* of them at
/// once. Other channels are a band each.
class Channel_bands
{
public:
  struct Band
  {
    std::int64_t first_channel;
    Tile lines;
  };

  Channel_bands(Shape const& shape, std::int64_t width)
    : shape_(shape), width_(std::min(width, lines_per_plane(shape))),
      per_plane_(ceil_div(lines_per_plane(shape), width_))
  {}

  std::int64_t width() const { return width_; }
  std::int64_t size() const { return line_count(shape_) / lines_per_plane(shape_) * per_plane_; }

  Band operator[](std::int64_t number) const
  {
    auto const in_plane = number % per_plane_ * width_;
    Band band{number / per_plane_ * lines_per_plane(shape_) + in_plane,
              {{}, std::min(width_, lines_per_plane(shape_) - in_plane), 0, 0}};
    auto rest = band.first_channel;
    for (int d = shape_.rank - 1; d-- != 0; rest /= shape_.size[d])
      band.lines.origin[d] = rest % shape_.size[d];
    return band;
  }

private:
  Shape shape_;
  std::int64_t width_;
  std::int64_t per_plane_;
};

inline bool is_interleaved(Stage const& stage)
{
  bool found = false;
  for_each_operand(stage, [&](Operand const& operand) {
    found |= lies_across_lines(operand, stage.shape.rank);
  });
  return found;
}

/// For lines of so many values. One cache line more keeps them off each other's cache sets.
template <typename T>
std::int64_t staging_pitch(std::int64_t count)
{
  return (Aligned_buffer::round_up(count * sizeof(T)) + Aligned_buffer::alignment) / sizeof(T);
}

/// The first stage's values, with the history before them and zeros all around.
template <typename T>
class Fir_input
{
public:
  Fir_input(Stage const& stage, primitive::Fir const& fir)
    : stage_(stage), fir_(fir), length_(line_length(stage.shape))
  {
    if (auto const plain = plain_source(stage); plain && plain->stride[stage.shape.rank - 1] == 1)
      in_memory_ = plain;
  }

  /// The next calls are for its channels.
  void turn_to(Channel_bands::Band const& band)
  {
    band_ = band;
    staged_ = {};
  }

  /// The inputs in a range: where they are, or else copied to `room`.
  T const* read(std::int64_t channel, Range range, T* room)
  {
    if ((in_memory_ || band_.lines.lines > 1) && range.first >= 0 && range.end <= length_)
      return stored(channel, range);
    copy(channel, range, room);
    return room;
  }

  void copy(std::int64_t channel, Range range, T* to)
  {
    auto const first = std::clamp<std::int64_t>(0, range.first, range.end);
    auto const end = std::clamp(length_, first, range.end);
    if (fir_.primed && range.first < 0)
      std::copy_n(reinterpret_cast<T const*>(fir_.history->host()) +
                      ((channel + 1) * order_of(fir_) + range.first),
                  first - range.first, to);
    else
      std::fill_n(to, first - range.first, T());
    std::fill_n(to + (end - range.first), range.end - end, T());

    if (first == end)
      return;
    if (in_memory_ || band_.lines.lines > 1)
      std::copy_n(stored(channel, {first, end}), end - first, to + (first - range.first));
    else
      evaluate({first, end}, to + (first - range.first), 0);
  }

private:
  /// The range lies within the stage.
  T const* stored(std::int64_t channel, Range range)
  {
    auto const line = channel - band_.first_channel;
    if (in_memory_)
    {
      auto const lines = window_of(*in_memory_, stage_.shape.rank, band_.lines);
      return reinterpret_cast<T const*>(lines.data) + line * lines.line_stride + range.first;
    }
    auto const pitch = staging_pitch<T>(range.end - range.first);
    if (range.first != staged_.first || range.end != staged_.end)
    {
      staging_.resize(std::max<std::size_t>(staging_.size(), band_.lines.lines * pitch));
      evaluate(staged_ = range, staging_.data(), pitch);
    }
    return staging_.data() + line * pitch;
  }

  void evaluate(Range range, T* to, std::int64_t pitch)
  {
    if (!evaluator_)
      evaluator_.emplace(stage_);
    for_each_tile(band_.lines, range.first, range.end, [&](Tile const& tile) {
      evaluator_->run(tile);
      evaluator_->feed(window_on(to + (tile.first - range.first), pitch), tile);
    });
  }

  Stage const& stage_;
  primitive::Fir const& fir_;
  std::int64_t length_;
  std::optional<Operand> in_memory_;
  std::optional<Evaluator> evaluator_;

  Channel_bands::Band band_{};
  /// That range of each of the band's channels.
  std::vector<T> staging_;
  Range staged_{};
};

} // namespace vsip::impl::cpu
