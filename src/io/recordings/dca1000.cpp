// Captures of TI's DCA1000 board. The orders are those of TI's application report SWRA581.

#include "io/recordings/adc_words.hpp"
#include "io/recordings/beat_sign.hpp"
#include "io/recordings/dataset.hpp"

#include <algorithm>

namespace clvsip::io
{
namespace
{

/// Of all channels together.
constexpr std::size_t max_chirp_samples = 1 << 20;
constexpr std::size_t lanes = 4;

/// The arguments of block_source().
struct Lane_layout
{
  char const* name;
  std::size_t channels;
  std::size_t length;
  std::size_t words;
  Block_order order;
};

std::size_t chirp_length(Input const& input, std::size_t channels, Recording_options const& options)
{
  if (!options.samples_per_pulse)
    reject_file(input.name(), "a DCA1000 keeps these channels chirp by chirp; give the samples in "
                              "a chirp (--samples)");
  if (options.samples_per_pulse == 0 || options.samples_per_pulse > max_chirp_samples / channels)
    reject_file(input.name(),
                "a chirp has {} samples in {} channels, but must have from 1 to {} in all",
                *options.samples_per_pulse, channels, max_chirp_samples);
  return *options.samples_per_pulse;
}

/// A chirp of each channel in turn. Complex samples come two at a time, as I I Q Q.
Lane_layout two_lanes(Input const& input, bool complex, Recording_options const& options)
{
  if (!options.channels)
    reject_file(input.name(), "a DCA1000 file does not say how many receivers it has; give the "
                              "number of channels (--channels)");
  auto const channels = *options.channels;
  auto const length = channels == 1 ? 2 : chirp_length(input, channels, options);
  if (complex && channels * length % 2 != 0)
    reject_file(input.name(),
                "two lanes carry samples in pairs, so they cannot carry {} channels of {}",
                channels, length);
  auto const order = [=](std::size_t channel, std::size_t n, bool imaginary) {
    auto const k = channel * length + n;
    return complex ? k / 2 * 4 + k % 2 + (imaginary ? 2 : 0) : k;
  };
  return {"2 lanes", channels, length, channels * length * (complex ? 2 : 1), order};
}

/// The I of four receivers, then their Q, whether or not all are in use. Further channels are the
/// chirps of further transmitters.
Lane_layout four_lanes(Input const& input, bool complex, Recording_options const& options)
{
  auto const channels = options.channels.value_or(lanes);
  if (channels > lanes && channels % lanes != 0)
    reject_file(input.name(), "four lanes carry up to 4 channels or a multiple of 4, not {}",
                channels);
  auto const length = channels <= lanes ? 1 : chirp_length(input, channels, options);
  std::size_t const parts = complex ? 2 : 1;
  auto const order = [=](std::size_t channel, std::size_t n, bool imaginary) {
    return (channel / lanes * length + n) * parts * lanes + channel % lanes +
           (imaginary ? lanes : 0);
  };
  return {"4 lanes", channels, length, parts * std::max(channels, lanes) * length, order};
}

/// A packet starts with its sequence number. The board's own header has 10 bytes, and mmWave Studio
/// stores it with the payload's size as its second field.
void refuse_packets(Input& input)
{
  constexpr std::uint64_t usual_payload = 1456;
  constexpr std::uint64_t largest_payload = 1500;
  auto const field = [&](std::uint64_t position) { return unsigned_of(input.text(position, 4)); };
  for (auto const size : {10 + usual_payload, 14 + std::min(field(4), largest_payload)})
    if (size > 1000 && field(size) == field(0) + 1 && field(2 * size) == field(0) + 2)
      reject_file(input.name(), "it still has the DCA1000's packet headers; remove them with TI's "
                                "Packet_Reorder_Zerofill");
}

/// Gives the words their signs, and checks them against the form that was given.
class Dca1000_source final : public Sample_source
{
public:
  Dca1000_source(std::unique_ptr<Sample_source> stored, Adc_words words,
                 std::optional<Beat_sign> beat)
    : stored_(std::move(stored)), words_(std::move(words)), beat_(std::move(beat))
  {}

  Piece at(std::uint64_t position, std::uint64_t most) override
  {
    auto const piece = stored_->at(position, most);
    words_.extend_signs({piece.first, piece.length * piece.step});
    if (beat_)
      beat_->take(position, piece);
    return piece;
  }

  std::optional<std::uint64_t> length() const override { return stored_->length(); }
  bool truncated() const override { return stored_->truncated(); }

private:
  std::unique_ptr<Sample_source> stored_;
  Adc_words words_;
  std::optional<Beat_sign> beat_;
};

} // namespace

std::optional<Dataset> open_dca1000(Shared_input const& input, std::string const& name,
                                    Recording_options const& options)
{
  bool const complex = !name.ends_with("-real");
  auto const board = complex ? name : name.substr(0, name.rfind('-'));
  if (board != "dca1000" && board != "dca1000-4lane")
    return std::nullopt;
  auto const layout = (board == "dca1000" ? two_lanes : four_lanes)(*input, complex, options);
  refuse_packets(*input);

  Sample_format const format{'i', 2, complex};
  Adc_words words(input, options.adc_bits);
  auto kind = fmt::format("DCA1000, {}{}", layout.name,
                          words.bits() == 16 ? "" : fmt::format(", {} bits", words.bits()));
  std::optional<Beat_sign> beat;
  if (complex)
    beat.emplace(input, layout.channels, options);
  auto stored =
      block_source(input, format, layout.channels, layout.length, layout.words, layout.order);
  auto const bits = words.bits();
  return Dataset{.kind = std::move(kind),
                 .inputs = {input},
                 .format = format,
                 .metadata = {.channels = layout.channels},
                 .source = std::make_unique<Dca1000_source>(std::move(stored), std::move(words),
                                                            std::move(beat)),
                 .bits = bits};
}

} // namespace clvsip::io
