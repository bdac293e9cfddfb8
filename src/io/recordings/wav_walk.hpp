// The way through a WAV file, from one run of samples to the next. It only goes forward and keeps
// nothing of the chunks that it has passed, so a pipe and any number of chunks will do.
#pragma once

#include "io/recordings/wav_format.hpp"

namespace clvsip::io
{

struct Wav_run
{
  std::uint64_t first_byte;
  /// None in a pipe, until the end of a run with no size has been found.
  std::optional<std::uint64_t> bytes;
  /// Whether the header gave the size. If not, Riff::find_end_of_samples() tells where it ends.
  bool sized;
};

class Wav_walk
{
public:
  /// Goes to the first data chunk.
  explicit Wav_walk(Input&);

  Riff const& riff() const { return riff_; }
  Fmt_chunk const& fields() const { return fields_; }
  Tracks const& tracks() const { return tracks_; }
  /// The bytes of one sample of every track.
  std::size_t step() const { return tracks_.container * fields_.tracks; }
  /// The centre frequency, in Hz.
  std::optional<double> frequency() const { return frequency_; }
  /// Of the runs that have been passed.
  bool truncated() const { return truncated_; }

  Wav_run first();
  /// The run must know its bytes.
  std::optional<Wav_run> after(Wav_run const&);

private:
  Chunk read_header();
  std::optional<Wav_run> next_data(Chunk last, std::optional<Chunk> next);
  Wav_run run_of(Chunk const& data);
  Wav_run unsized_run(std::uint64_t first_byte) const;

  Input* input_;
  Riff riff_;
  Chunk first_data_;
  Fmt_chunk fields_{};
  Tracks tracks_{};
  std::optional<double> frequency_;
  bool format_holds_ = true;
  /// Since the last file header.
  std::uint64_t data_chunks_ = 0;
  bool truncated_ = false;
};

} // namespace clvsip::io
