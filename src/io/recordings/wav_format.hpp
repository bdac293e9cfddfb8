// The fmt chunk of a WAV file.
#pragma once

#include "io/recordings/riff.hpp"
#include "io/recordings/sample_format.hpp"

namespace clvsip::io
{

/// The fields as they stand, which may contradict each other.
struct Fmt_chunk
{
  /// That of the subformat, in an extensible header.
  std::uint64_t encoding;
  std::uint64_t tracks;
  std::uint64_t sample_rate;
  std::uint64_t byte_rate;
  std::uint64_t block_align;
  std::uint64_t bits;
  /// Only an extensible header can make them fewer than `bits`.
  std::uint64_t valid_bits;
  std::endian order = std::endian::little;

  bool operator==(Fmt_chunk const&) const = default;
};

/// None if it is cut short.
std::optional<Fmt_chunk> read_fmt_chunk(Input&, Chunk const&, std::endian);

/// How the samples of the tracks are stored.
struct Tracks
{
  Sample_format format;
  /// The bytes from one track's sample to the next track's.
  std::size_t container;
  /// Where the number starts in them.
  std::size_t offset = 0;
};

/// Where the fields leave that open, the first of the samples decide.
Tracks tracks_of(Input&, Fmt_chunk const&, std::uint64_t first_byte,
                 std::optional<std::uint64_t> bytes);

} // namespace clvsip::io
