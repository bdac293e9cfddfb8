// The orders in which files keep their samples.
#pragma once

#include "io/input.hpp"
#include "io/recordings/sample_format.hpp"

#include <functional>
#include <memory>

namespace clvsip::io
{

/// Consecutive samples of every channel, as they are stored. Distances are in bytes.
struct Piece
{
  std::size_t length = 0;
  std::byte* first = nullptr;
  std::ptrdiff_t step = 0;
  std::ptrdiff_t channel_step = 0;
  std::ptrdiff_t part_step = 0;
};

/// One sample of each channel, then the next, with no gaps.
Piece interleaved_piece(std::byte* first, std::size_t length, Sample_format, std::size_t channels);

class Sample_source
{
public:
  virtual ~Sample_source() = default;

  /// From 1 to `most` samples, or none at the end. They last until the next call. `position` never
  /// falls, and leaves no gap while the length is unknown.
  virtual Piece at(std::uint64_t position, std::uint64_t most) = 0;
  /// None until the end of a pipe has been met.
  virtual std::optional<std::uint64_t> length() const = 0;
  virtual bool truncated() const = 0;
};

/// Bytes among the samples that are not samples.
struct Gap
{
  std::uint64_t before_sample;
  std::uint64_t bytes;
};

/// The part of a file that holds samples.
struct Extent
{
  std::uint64_t first_byte = 0;
  /// As a header claims. None means up to the end.
  std::optional<std::uint64_t> bytes = std::nullopt;
  /// Makes it an error if there are fewer.
  bool must_be_whole = false;
  /// In order.
  std::vector<Gap> gaps = {};
  /// Called once a pipe has given all of `bytes`.
  std::function<void()> at_end_of_pipe = {};
};

using Shared_input = std::shared_ptr<Input>;

/// One sample of each channel, then the next.
std::unique_ptr<Sample_source> interleaved_source(Shared_input, Extent const&, Sample_format,
                                                  std::size_t channels);

struct Array_axis
{
  std::uint64_t size = 1;
  /// In bytes.
  std::uint64_t stride = 0;
};

/// An array that is not empty, and that fills its bytes in any order of its axes.
struct Array_layout
{
  std::uint64_t first_byte;
  std::size_t element_bytes;
  /// Those that count samples, slowest first.
  std::vector<Array_axis> time;
  Array_axis channel;
  /// Of size 2 if I and Q are elements of their own.
  Array_axis part;
};

/// The input must be seekable.
std::unique_ptr<Sample_source> array_source(Shared_input, Array_layout const&, Sample_format);

/// Where among the numbers of a block the real part or the imaginary part of a sample is.
using Block_order = std::function<std::size_t(std::size_t channel, std::size_t n, bool imaginary)>;

/// A file of blocks, which each keep `length` samples of each channel in `numbers` numbers. Its
/// pieces are interleaved.
std::unique_ptr<Sample_source> block_source(Shared_input, Sample_format, std::size_t channels,
                                            std::size_t length, std::size_t numbers,
                                            Block_order const&);

} // namespace clvsip::io
