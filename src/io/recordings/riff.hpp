// The chunks of a WAV file: RIFF, big-endian RIFX, or RF64 and BW64 for more than 4 GiB.
#pragma once

#include "io/input.hpp"

namespace clvsip::io
{

/// A file's header and an ID3 or APE tag count as chunks too.
struct Chunk
{
  /// Empty for the end of the file.
  std::string id;
  /// The position of what follows its header.
  std::uint64_t body = 0;
  std::uint64_t size = 0;

  std::uint64_t end() const { return body + size; }
  bool is_file_header() const;
};

/// Finds chunks, and tells them from samples that a wrong size has left behind.
class Riff
{
public:
  /// Throws unless the input starts with a WAV header.
  explicit Riff(Input&);

  std::endian order() const { return order_; }
  /// Where the header says that the file ends, or 0 if it does not say.
  std::uint64_t claimed_end() const { return claimed_end_; }
  std::uint64_t number(std::uint64_t position, std::size_t bytes) const;

  /// Takes whatever bytes are there for a chunk's header.
  Chunk at(std::uint64_t position) const;
  /// None if what follows is no chunk.
  std::optional<Chunk> after(Chunk const&) const;
  /// Takes note of a file's header or of its ds64 chunk, which hold for the chunks after them.
  void enter(Chunk const&);
  /// Of a data chunk. None if its writer could not go back to fill it in.
  std::optional<std::uint64_t> size_of_data(Chunk const&) const;

  /// Among samples of `step` bytes that have no size, the offset of the first tag or file header.
  /// `bytes` are those at `position`.
  std::optional<std::size_t> find_end_of_samples(std::uint64_t position, std::string_view bytes,
                                                 std::size_t step) const;

private:
  std::optional<Chunk> familiar_at(std::uint64_t position) const;
  std::optional<Chunk> plausible_at(std::uint64_t position) const;

  Input* input_;
  std::endian order_ = std::endian::little;
  std::uint64_t start_ = 0;
  std::uint64_t claimed_end_ = 0;
  std::uint64_t long_data_size_ = 0;
};

} // namespace clvsip::io
