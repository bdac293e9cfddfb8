#include "io/recordings/sample_source.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace clvsip::io
{
namespace
{

/// Few enough to stay in the cache between reading and converting.
constexpr std::size_t chunk_bytes = 1 << 17;
/// An array in Fortran order is passed over once for each tile.
constexpr std::size_t tile_bytes = 1 << 25;

class Interleaved_source final : public Sample_source
{
public:
  Interleaved_source(Shared_input input, Extent const& extent, Sample_format format,
                     std::size_t channels)
    : input_(std::move(input)), format_(format), channels_(channels),
      step_(format.bytes() * channels), claimed_(extent.bytes),
      must_be_whole_(extent.must_be_whole), known_(input_->size()),
      at_end_of_pipe_(extent.at_end_of_pipe), buffer_(std::max(chunk_bytes, step_))
  {
    constexpr std::uint64_t endless = std::uint64_t{1} << 62;
    auto const present = input_->size().value_or(endless) - extent.first_byte;
    auto const whole = find_runs(extent, std::min(present, claimed_.value_or(endless)));
    truncated_ = (known_ || claimed_) && (!whole || claimed_ > present);
  }

  Piece at(std::uint64_t position, std::uint64_t most) override
  {
    if (position >= length_)
    {
      if (!std::exchange(known_, true) && at_end_of_pipe_)
        at_end_of_pipe_();
      return {};
    }
    while (position >= runs_[run_].first_sample + runs_[run_].length)
      ++run_;
    auto const& run = runs_[run_];
    auto const done = position - run.first_sample;
    auto const wanted = std::min<std::uint64_t>({most, buffer_.size() / step_, run.length - done});
    auto const bytes =
        input_->read(run.first_byte + done * step_, std::span(buffer_).first(wanted * step_));
    if (bytes != wanted * step_)
    {
      if (must_be_whole_)
        reject_file(input_->name(), "it is cut short: it ends after {} of {} samples",
                    position + bytes / step_, length_);
      length_ = position + bytes / step_;
      known_ = true;
      truncated_ = claimed_ || bytes % step_ != 0 || run_ + 1 != runs_.size();
    }
    return interleaved_piece(buffer_.data(), bytes / step_, format_, channels_);
  }

  std::optional<std::uint64_t> length() const override
  {
    return known_ ? std::optional(length_) : std::nullopt;
  }

  bool truncated() const override { return truncated_; }

private:
  /// Samples with no gap between them.
  struct Run
  {
    std::uint64_t first_byte;
    std::uint64_t first_sample;
    std::uint64_t length;
  };

  /// Returns whether the bytes reach every gap, and end with a whole sample.
  bool find_runs(Extent const& extent, std::uint64_t bytes)
  {
    std::uint64_t used = 0;
    auto const take = [&](std::uint64_t most) {
      auto const length = std::min(most, (bytes - used) / step_);
      if (length != 0)
        runs_.push_back({extent.first_byte + used, length_, length});
      length_ += length;
      used += length * step_;
    };
    for (auto const& gap : extent.gaps)
    {
      take(gap.before_sample - length_);
      if (length_ != gap.before_sample || gap.bytes > bytes - used)
        return false;
      used += gap.bytes;
    }
    take(bytes);
    return used == bytes;
  }

  Shared_input input_;
  Sample_format format_;
  std::size_t channels_;
  std::size_t step_;
  std::optional<std::uint64_t> claimed_;
  bool must_be_whole_;
  bool known_;
  std::function<void()> at_end_of_pipe_;
  bool truncated_ = false;
  std::uint64_t length_ = 0;
  std::vector<Run> runs_;
  std::size_t run_ = 0;
  std::vector<std::byte> buffer_;
};

/// Holds one tile of the array at a time: a box that covers consecutive samples of all channels,
/// packed in the file's own order.
class Array_source final : public Sample_source
{
public:
  Array_source(Shared_input input, Array_layout const& layout, Sample_format format)
    : input_(std::move(input)), first_byte_(layout.first_byte),
      element_bytes_(layout.element_bytes), format_(format), axes_{{layout.part}, {layout.channel}}
  {
    for (auto axis = layout.time.rbegin(); axis != layout.time.rend(); ++axis)
    {
      axes_.push_back({*axis});
      length_ *= axis->size;
    }
    for (auto& axis : axes_)
      if (axis.size != 1)
        file_order_.push_back(&axis);
    std::ranges::sort(file_order_, {}, &Tile_axis::stride);
  }

  Piece at(std::uint64_t position, std::uint64_t most) override
  {
    if (position >= length_)
      return {};
    if (position >= tile_end_)
      load_tile(position);
    auto* first = tile_.data();
    auto rest = position;
    for (auto const& axis : time_axes())
    {
      first += (rest % axis.size - axis.first) * axis.step;
      rest /= axis.size;
    }
    auto const& part = axes_[0];
    auto const& sample = axes_[2];
    auto const length =
        std::min<std::uint64_t>({most, sample.first + sample.count - position % sample.size,
                                 chunk_bytes / (format_.bytes() * axes_[1].size) + 1});
    return {length, first, sample.step, axes_[1].step,
            part.size == 2 ? part.step : static_cast<std::ptrdiff_t>(format_.width)};
  }

  std::optional<std::uint64_t> length() const override { return length_; }
  bool truncated() const override { return false; }

private:
  struct Tile_axis : Array_axis
  {
    std::uint64_t first = 0;
    std::uint64_t count = size;
    /// The stride in the tile.
    std::ptrdiff_t step = 0;
  };

  std::span<Tile_axis> time_axes() { return std::span(axes_).subspan(2); }

  void load_tile(std::uint64_t position)
  {
    auto room = std::max<std::uint64_t>(tile_bytes / (format_.bytes() * axes_[1].size), 1);
    auto rest = position;
    auto first_byte = first_byte_;
    std::uint64_t samples = 1;
    for (auto& axis : time_axes())
    {
      axis.first = rest % axis.size;
      axis.count = std::min(axis.size - axis.first, room);
      // Slower axes can advance only once this one is covered whole.
      room = axis.count == axis.size ? room / axis.size : 1;
      rest /= axis.size;
      first_byte += axis.first * axis.stride;
      samples *= axis.count;
    }

    std::uint64_t bytes = element_bytes_;
    for (auto* const axis : file_order_)
    {
      axis->step = static_cast<std::ptrdiff_t>(bytes);
      bytes *= axis->count;
    }
    tile_.resize(bytes);
    read_box(file_order_.size(), first_byte, tile_);
    tile_end_ = position + samples;
  }

  /// Reads the part of the tile that spans the file's `axes` fastest axes.
  void read_box(std::size_t axes, std::uint64_t first_byte, std::span<std::byte> box)
  {
    auto const* const slowest = axes == 0 ? nullptr : file_order_[axes - 1];
    if (!slowest || slowest->stride == static_cast<std::uint64_t>(slowest->step))
      input_->read(first_byte, box);
    else
      for (std::uint64_t i = 0; i != slowest->count; ++i)
        read_box(axes - 1, first_byte + i * slowest->stride,
                 box.subspan(i * slowest->step, slowest->step));
  }

  Shared_input input_;
  std::uint64_t first_byte_;
  std::size_t element_bytes_;
  Sample_format format_;
  /// The parts, the channels, then time from its fastest axis.
  std::vector<Tile_axis> axes_;
  std::vector<Tile_axis*> file_order_;
  std::uint64_t length_ = 1;
  std::vector<std::byte> tile_;
  std::uint64_t tile_end_ = 0;
};

class Block_source final : public Sample_source
{
public:
  Block_source(Shared_input input, Sample_format format, std::size_t channels, std::size_t length,
               std::size_t numbers, Block_order const& order)
    : blocks_(std::move(input), {}, {format.kind, format.width}, numbers), format_(format),
      channels_(channels), block_length_(length)
  {
    for (std::size_t n = 0; n != length; ++n)
      for (std::size_t channel = 0; channel != channels; ++channel)
        for (int part = 0; part != (format.complex ? 2 : 1); ++part)
          offsets_.push_back(order(channel, n, part == 1) * format.width);
  }

  Piece at(std::uint64_t position, std::uint64_t most) override
  {
    if (position >= end_)
      sort_blocks(position / block_length_, (most - 1) / block_length_ + 1);
    if (position >= end_)
      return {};
    return interleaved_piece(&sorted_[(position - first_) * format_.bytes() * channels_],
                             std::min(most, end_ - position), format_, channels_);
  }

  std::optional<std::uint64_t> length() const override
  {
    auto const blocks = blocks_.length();
    return blocks ? std::optional(*blocks * block_length_) : std::nullopt;
  }

  bool truncated() const override { return blocks_.truncated(); }

private:
  void sort_blocks(std::uint64_t first, std::uint64_t most)
  {
    auto const blocks = blocks_.at(first, most);
    sorted_.resize(blocks.length * offsets_.size() * format_.width);
    auto* next = sorted_.data();
    for (std::size_t block = 0; block != blocks.length; ++block)
      for (auto const offset : offsets_)
        next = std::copy_n(blocks.first + block * blocks.step + offset, format_.width, next);
    first_ = first * block_length_;
    end_ = first_ + blocks.length * block_length_;
  }

  /// Takes a block for one sample of many channels.
  Interleaved_source blocks_;
  Sample_format format_;
  std::size_t channels_;
  std::size_t block_length_;
  /// In a block, of each number in interleaved order.
  std::vector<std::size_t> offsets_;
  std::vector<std::byte> sorted_;
  std::uint64_t first_ = 0;
  std::uint64_t end_ = 0;
};

} // namespace

Piece interleaved_piece(std::byte* first, std::size_t length, Sample_format format,
                        std::size_t channels)
{
  auto const bytes = static_cast<std::ptrdiff_t>(format.bytes());
  return {length, first, bytes * static_cast<std::ptrdiff_t>(channels), bytes,
          static_cast<std::ptrdiff_t>(format.width)};
}

std::unique_ptr<Sample_source> interleaved_source(Shared_input input, Extent const& extent,
                                                  Sample_format format, std::size_t channels)
{
  return std::make_unique<Interleaved_source>(std::move(input), extent, format, channels);
}

std::unique_ptr<Sample_source> array_source(Shared_input input, Array_layout const& layout,
                                            Sample_format format)
{
  return std::make_unique<Array_source>(std::move(input), layout, format);
}

std::unique_ptr<Sample_source> block_source(Shared_input input, Sample_format format,
                                            std::size_t channels, std::size_t length,
                                            std::size_t numbers, Block_order const& order)
{
  return std::make_unique<Block_source>(std::move(input), format, channels, length, numbers, order);
}

} // namespace clvsip::io
