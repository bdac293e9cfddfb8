#include "io/recordings/wav_format.hpp"

namespace clvsip::io
{
namespace
{

constexpr std::uint64_t pcm = 1;
constexpr std::uint64_t floating = 3;
constexpr std::uint64_t extensible = 0xFFFE;

std::size_t bytes_for(std::uint64_t bits) { return (bits + 7) / 8; }

/// The bits, the block size and the byte rate each imply a container. The block size counts unless
/// it cannot hold the samples, or the other two agree against it.
std::size_t container_of(Input const& input, Fmt_chunk const& fields)
{
  auto const needed = bytes_for(fields.bits);
  auto const block = needed * fields.tracks;
  if (fields.block_align == block)
    return needed;
  bool const outvoted = fields.byte_rate != 0 && fields.byte_rate == block * fields.sample_rate;
  if (fields.block_align > block && fields.block_align % fields.tracks == 0 && !outvoted)
    return fields.block_align / fields.tracks;
  input.warn(
      "its fmt chunk gives blocks of {} bytes for {} x {} bits; they are read as blocks of {}",
      fields.block_align, fields.tracks, fields.bits, block);
  return needed;
}

/// WAV puts a number in the high bytes of a larger container, with zeros below. ALSA's S24_LE puts
/// it in the low bytes, with zeros or its sign above.
enum class Justified : std::uint8_t { high, low, low_with_sign, unclear };

Justified justification_of(std::string_view samples, Tracks const& tracks, std::size_t width)
{
  auto const spare_bits = 8 * (tracks.container - width);
  auto const spare_mask = (std::uint64_t{1} << spare_bits) - 1;
  bool zeros_below = true;
  bool zeros_above = true;
  bool sign_above = true;
  for (std::size_t i = 0; i + tracks.container <= samples.size(); i += tracks.container)
  {
    auto const word = unsigned_of(samples.substr(i, tracks.container), tracks.format.order);
    auto const above = word >> 8 * width;
    bool const negative = (word >> (8 * width - 1) & 1) != 0;
    zeros_below &= (word & spare_mask) == 0;
    zeros_above &= above == 0;
    sign_above &= above == (negative ? spare_mask : 0);
  }
  if (samples.empty())
    return Justified::unclear;
  if (zeros_below)
    return Justified::high;
  if (zeros_above)
    return Justified::low;
  return sign_above ? Justified::low_with_sign : Justified::unclear;
}

} // namespace

std::optional<Fmt_chunk> read_fmt_chunk(Input& input, Chunk const& chunk, std::endian order)
{
  std::size_t const needed = chunk.size >= 40 ? 40 : 16;
  auto const bytes = input.text(chunk.body, needed);
  if (chunk.size < needed || bytes.size() < needed)
    return std::nullopt;
  auto const field = [&](std::size_t first, std::size_t count) {
    return unsigned_of(std::string_view(bytes).substr(first, count), order);
  };
  Fmt_chunk fields{field(0, 2),  field(2, 2),  field(4, 4),  field(8, 4),
                   field(12, 2), field(14, 2), field(14, 2), order};
  if (fields.encoding == extensible && needed == 40)
  {
    // Writers of RIFX differ on which half of the GUID's first field holds it.
    fields.encoding = field(24, 2) | field(26, 2);
    if (auto const valid = field(18, 2); valid != 0 && valid < fields.bits)
      fields.valid_bits = valid;
  }
  return fields;
}

Tracks tracks_of(Input& input, Fmt_chunk const& fields, std::uint64_t first_byte,
                 std::optional<std::uint64_t> bytes)
{
  if (fields.encoding != pcm && fields.encoding != floating)
    reject_file(input.name(), "its WAV encoding is {:#06x}; convert it to PCM or float",
                fields.encoding);
  if (fields.tracks == 0 || fields.bits == 0)
    reject_file(input.name(), "its fmt chunk gives {} channels of {} bits", fields.tracks,
                fields.bits);
  auto const container = container_of(input, fields);
  char const kind = fields.encoding == floating ? 'f' : container == 1 ? 'u' : 'i';
  Tracks tracks{{kind, container, false, fields.order}, container};
  if (!tracks.format.is_known() || container > 8)
    reject_file(input.name(), "it has {} samples of {} bytes; convert them to 2, 3 or 4 bytes",
                kind == 'f' ? "float" : "PCM", container);

  auto const width = bytes_for(fields.valid_bits);
  if (width == container)
    return tracks;
  auto const justified =
      kind == 'i' && width > 1 && width <= 4
          ? justification_of(input.first_signal(first_byte, bytes, container), tracks, width)
          : Justified::unclear;
  // Otherwise the whole container is the number.
  if (justified == Justified::low)
  {
    tracks.format.width = width;
    tracks.offset = fields.order == std::endian::big ? container - width : 0;
  }
  if (justified == Justified::unclear && bytes_for(fields.bits) != container)
    input.warn("its fmt chunk gives {} bytes to each sample of {} bits, and the samples do not "
               "show which are spare; all are read as one number",
               container, fields.bits);
  return tracks;
}

} // namespace clvsip::io
