#include "io/recordings/interleaving.hpp"

#include <clvsip/files.hpp>

#include <boost/endian/buffers.hpp>

#include <cmath>

namespace clvsip
{
namespace
{

template <std::size_t Bits>
std::string wav_field(std::uint64_t value)
{
  using namespace boost::endian;
  endian_buffer<order::little, std::uint64_t, Bits> const field(value);
  return {reinterpret_cast<char const*>(field.data()), Bits / 8};
}

} // namespace

class Wav_writer::Writer
{
public:
  Writer(std::filesystem::path const& path, double sample_rate)
    : name_(path), sample_rate_(whole_rate(sample_rate)), file_(path)
  {}

  void write(io::Host_array const& frame)
  {
    if (!has_header_)
      start(frame);
    io::require_channels(call, name_, channels_, frame);
    // Without this, audio from -1 to 1 would be rounded to silence.
    if (frame.kind == 'f' && format_.kind != 'f')
      io::reject_view(call, "{} holds {}, so the view must be of integers", name_, format_.name());
    auto const bytes = bytes_ + frame.size[1] * frame.size[2] * block_bytes();
    if (bytes > most_bytes)
      io::reject_view(call, "{} would pass the 4 GiB that a WAV file holds; write SigMF", name_);
    io::write_interleaved(call, name_, frame, format_, file_);
    bytes_ = bytes;
  }

  void commit()
  {
    if (!has_header_)
      file_.write(header(0));
    if (file_.can_rewrite())
    {
      file_.write(std::string(bytes_ % 2, '\0'));
      file_.rewrite_start(header(bytes_));
    }
    file_.commit();
  }

private:
  static constexpr char const* call = "clvsip::Wav_writer";
  /// A size that readers take to mean "up to the end". In a pipe it stays.
  static constexpr std::uint64_t unknown = UINT32_MAX;
  static constexpr std::uint64_t most_bytes = unknown - 64;

  static std::uint64_t whole_rate(double rate)
  {
    if (!(rate >= 1 && rate <= UINT32_MAX && rate == std::floor(rate)))
      io::reject_view(call, "the sample rate is {}, but must be a whole number from 1 to {}", rate,
                      UINT32_MAX);
    return static_cast<std::uint64_t>(rate);
  }

  std::uint64_t block_bytes() const { return channels_ * format_.bytes(); }

  void start(io::Host_array const& frame)
  {
    io::Sample_format const format{frame.kind, frame.width, frame.complex};
    if (!format.is_sigmf() || (format.kind == 'u') != (format.width == 1))
      io::reject_view(call, "a WAV file holds uint8_t, int16_t, int32_t, float or double, not {}",
                      format.name());
    auto const most = std::min<std::uint64_t>(UINT16_MAX, UINT32_MAX / sample_rate_);
    if (frame.size[0] == 0 || frame.size[0] > most / format.bytes())
      io::reject_view(call, "the view has {} channels (its rows), but at this rate {} may have {}",
                      frame.size[0], name_, most / format.bytes());
    format_ = format;
    channels_ = frame.size[0];
    file_.write(header(unknown));
    has_header_ = true;
  }

  std::string header(std::uint64_t bytes) const
  {
    auto const chunk = [](char const* name, std::string const& body) {
      return name + wav_field<32>(body.size()) + body;
    };
    bool const is_float = format_.kind == 'f';
    auto const fields = wav_field<16>(is_float ? 3 : 1) +
                        wav_field<16>(block_bytes() / format_.width) + wav_field<32>(sample_rate_) +
                        wav_field<32>(sample_rate_ * block_bytes()) + wav_field<16>(block_bytes()) +
                        wav_field<16>(8 * format_.width);
    // Every encoding but PCM has an extension, here an empty one, and gives its number of samples.
    auto const start = "WAVE" +
                       (is_float ? chunk("fmt ", fields + wav_field<16>(0)) +
                                       chunk("fact", wav_field<32>(bytes / block_bytes()))
                                 : chunk("fmt ", fields)) +
                       "data" + wav_field<32>(bytes);
    return "RIFF" + wav_field<32>(std::min(start.size() + bytes + bytes % 2, unknown)) + start;
  }

  std::string name_;
  std::uint64_t sample_rate_;
  io::Atomic_file file_;
  io::Sample_format format_;
  std::size_t channels_ = 1;
  bool has_header_ = false;
  std::uint64_t bytes_ = 0;
};

Wav_writer::Wav_writer(std::filesystem::path const& path, double sample_rate)
  : writer_(std::make_unique<Writer>(path, sample_rate))
{}
Wav_writer::Wav_writer(Wav_writer&&) noexcept = default;
Wav_writer& Wav_writer::operator=(Wav_writer&&) noexcept = default;
Wav_writer::~Wav_writer() = default;

void Wav_writer::impl_write(vsip::impl::Host_array const& view)
{
  writer_->write(io::as_frame(view));
}

void Wav_writer::commit() { writer_->commit(); }

} // namespace clvsip
