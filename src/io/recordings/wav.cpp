// A WAV file as a recording.

#include "io/recordings/dataset.hpp"
#include "io/recordings/wav_walk.hpp"

#include <algorithm>

namespace clvsip::io
{
namespace
{

class Wav_source final : public Sample_source
{
public:
  Wav_source(Shared_input input, Wav_walk walk, bool complex)
    : input_(std::move(input)), walk_(std::move(walk)), step_(walk_.step()),
      parts_(complex ? 2 : 1), run_(walk_.first()), buffer_(std::max(Input::pipe_reach / 2, step_))
  {
    if (!input_->size())
      return;
    auto ahead = walk_;
    std::uint64_t length = 0;
    for (auto run = run_; run; run = ahead.after(*run))
      length += run->bytes.value() / step_;
    length_ = length;
    truncated_ = ahead.truncated();
  }

  Piece at(std::uint64_t position, std::uint64_t most) override
  {
    while (!length_ || position < *length_)
    {
      if (!run_)
        end_at(position, walk_.truncated());
      else if (run_->bytes && position - run_start_ >= *run_->bytes / step_)
      {
        run_start_ += *run_->bytes / step_;
        run_ = walk_.after(*run_);
      }
      else if (auto const count = read_run(*run_, position, most); count != 0)
        return piece_of(count);
    }
    return {};
  }

  std::optional<std::uint64_t> length() const override { return length_; }
  bool truncated() const override { return truncated_; }

private:
  /// Returns the samples that it put in the buffer. In a pipe it may meet the run's end.
  std::size_t read_run(Wav_run& run, std::uint64_t position, std::uint64_t most)
  {
    auto const done = (position - run_start_) * step_;
    auto wanted = std::min<std::uint64_t>(most, buffer_.size() / step_) * step_;
    if (run.bytes)
      wanted = std::min(wanted, (*run.bytes - done) / step_ * step_);
    auto const bytes = input_->read(run.first_byte + done, std::span(buffer_).first(wanted));

    std::string_view const text(reinterpret_cast<char const*>(buffer_.data()), bytes);
    auto const end = run.sized
                         ? std::nullopt
                         : walk_.riff().find_end_of_samples(run.first_byte + done, text, step_);
    if (end && !run.bytes)
    {
      run.bytes = done + *end;
      return *end / step_;
    }
    if (end)
      input_->warn("a tag or another file's header lies among its samples, and is read as samples; "
                   "send the file through a pipe to leave it out");
    if (bytes != wanted)
      end_at(position + bytes / step_, walk_.truncated() || run.sized || bytes % step_ != 0);
    return bytes / step_;
  }

  void end_at(std::uint64_t length, bool truncated)
  {
    length_ = length;
    truncated_ = truncated;
  }

  Piece piece_of(std::size_t count)
  {
    auto const container = static_cast<std::ptrdiff_t>(walk_.tracks().container);
    return {count, &buffer_[walk_.tracks().offset], static_cast<std::ptrdiff_t>(step_),
            parts_ * container, container};
  }

  Shared_input input_;
  Wav_walk walk_;
  std::size_t step_;
  int parts_;
  std::optional<Wav_run> run_;
  /// In samples.
  std::uint64_t run_start_ = 0;
  std::optional<std::uint64_t> length_;
  bool truncated_ = false;
  /// No larger than a pipe can go back, since a run may end inside it.
  std::vector<std::byte> buffer_;
};

} // namespace

Dataset open_wav(Shared_input const& input, Recording_options const& options)
{
  Wav_walk const walk(*input);
  auto const tracks = walk.fields().tracks;
  auto const channels = options.channels.value_or(tracks == 2 ? 1 : tracks);
  auto format = walk.tracks().format;
  format.complex = 2 * channels == tracks;
  if (!format.complex && channels != tracks)
    reject_file(input->name(), "its {} tracks are neither {} real channels nor {} pairs of I and Q",
                tracks, channels, channels);

  Metadata metadata{.channels = channels};
  if (auto const rate = walk.fields().sample_rate; rate != 0)
    metadata.sample_rate = rate;
  if (walk.frequency())
    metadata.captures.push_back({.frequency = walk.frequency()});
  return {.kind = format.complex ? "WAV, tracks paired as I and Q" : "WAV",
          .inputs = {input},
          .format = format,
          .metadata = metadata,
          .source = std::make_unique<Wav_source>(input, walk, format.complex),
          .silence = format.kind == 'u' ? std::optional(128.0) : std::nullopt};
}

} // namespace clvsip::io
