#include "io/recordings/wav_walk.hpp"

#include <algorithm>

namespace clvsip::io
{
namespace
{

/// Such as the zeros with which some writers keep room in a header.
constexpr int most_doubtful_chunks = 1024;

/// SpectraVue's auxi chunk, which HDSDR, SDRuno and SDR# write too, has the times of the start and
/// the stop as Windows keeps them, and then the frequency. SDR Console's is text instead.
std::optional<double> frequency_in(Riff const& riff, Chunk const& auxi)
{
  if (auxi.size < 36)
    return std::nullopt;
  auto const month = riff.number(auxi.body + 2, 2);
  auto const hertz = riff.number(auxi.body + 32, 4);
  return month <= 12 && hertz != 0 ? std::optional<double>(hertz) : std::nullopt;
}

} // namespace

Wav_walk::Wav_walk(Input& input) : input_(&input), riff_(input)
{
  first_data_ = read_header();
  tracks_ = tracks_of(input, fields_, first_data_.body, riff_.size_of_data(first_data_));
}

/// Returns the first data chunk.
Chunk Wav_walk::read_header()
{
  std::optional<Fmt_chunk> fields;
  std::optional<Chunk> data;
  int doubtful = 0;
  for (auto chunk = riff_.at(0); !fields || !data;)
  {
    auto const next = riff_.after(chunk);
    if (!next && ++doubtful > most_doubtful_chunks)
      reject_file(input_->name(), "its header is damaged: there is no chunk at byte {}",
                  chunk.end());
    chunk = next ? *next : riff_.at(chunk.end() + chunk.size % 2);
    if (chunk.id.empty())
      reject_file(input_->name(),
                  data ? "it has no fmt chunk" : "it is cut short: it ends before its data chunk");
    if (!data)
      riff_.enter(chunk);
    if (chunk.id == "auxi")
      frequency_ = frequency_in(riff_, chunk);
    else if (chunk.id == "fmt ")
    {
      fields = read_fmt_chunk(*input_, chunk, riff_.order());
      if (!fields)
        reject_file(input_->name(), "it is cut short inside its fmt chunk");
    }
    else if (chunk.id == "data" && !data)
    {
      data = chunk;
      if (!fields)
      {
        input_->make_seekable();
        chunk.size = riff_.size_of_data(chunk).value_or(chunk.size);
      }
    }
  }
  fields_ = *fields;
  return *data;
}

Wav_run Wav_walk::first() { return run_of(first_data_); }

std::optional<Wav_run> Wav_walk::after(Wav_run const& run)
{
  Chunk const data{"data", run.first_byte, run.bytes.value()};
  auto const next = riff_.after(data);
  // A recorder that was stopped leaves the size of its last update. Less than a chunk's header is
  // more likely a stray line end or the like.
  if (!next && run.sized && data_chunks_ == 1 && input_->text(data.end(), 8).size() == 8)
  {
    input_->warn("its header claims fewer samples than follow; all are read");
    return unsized_run(data.end() - data.size % step());
  }
  truncated_ |= data.size % step() != 0;
  return next_data(data, next);
}

std::optional<Wav_run> Wav_walk::next_data(Chunk last, std::optional<Chunk> next)
{
  for (; next && !next->id.empty(); next = riff_.after(last))
  {
    last = *next;
    riff_.enter(last);
    if (last.is_file_header())
      data_chunks_ = 0;
    if (last.id == "fmt ")
      format_holds_ = read_fmt_chunk(*input_, last, riff_.order()) == fields_;
    if (last.id == "data" && !format_holds_)
    {
      input_->warn("its samples from byte {} on have another format or rate, and are left out",
                   last.body);
      return std::nullopt;
    }
    if (last.id == "data")
    {
      if (data_chunks_ == 0)
        input_->warn("it is several WAV files in a row, whose samples are read as one stream");
      return run_of(last);
    }
  }
  // Some writers count the first 8 bytes in the size of the whole.
  constexpr std::uint64_t slack = 8;
  auto const claimed_end = std::max(last.end(), std::max(riff_.claimed_end(), slack) - slack);
  if (!next)
    input_->warn("what it holds from byte {} on is not understood, and is left out", last.end());
  else if (!truncated_ && input_->text(claimed_end - 1, 1).empty())
    input_->warn("it ends before its header says, so any further data chunks are missing");
  else if (last.id == "data" && claimed_end == last.end() &&
           !input_->text(last.end() + slack, 1).empty())
    input_->warn("the padding or silence past its size, from byte {} on, is left out", last.end());
  return std::nullopt;
}

Wav_run Wav_walk::run_of(Chunk const& data)
{
  ++data_chunks_;
  auto const size = riff_.size_of_data(data);
  if (!size)
    return unsized_run(data.body);
  auto const present = input_->size() ? *input_->size() - data.body : *size;
  truncated_ |= present < *size;
  return {data.body, std::min(*size, present), true};
}

Wav_run Wav_walk::unsized_run(std::uint64_t first_byte) const
{
  if (!input_->size())
    return {first_byte, std::nullopt, false};
  // Opening a long recording must not read all of it, and tags are at its end.
  constexpr std::uint64_t searched = 1 << 24;
  auto const present = *input_->size() - first_byte;
  auto const stretch = (4096 / step() + 1) * step();
  for (auto done = (present - std::min(present, searched)) / step() * step(); done < present;
       done += stretch)
    if (auto const end = riff_.find_end_of_samples(
            first_byte + done, input_->text(first_byte + done, stretch), step()))
      return {first_byte, done + *end, false};
  return {first_byte, present, false};
}

} // namespace clvsip::io
