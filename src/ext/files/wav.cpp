// WAV files, and RF64, their form for more than 4 GiB.

#include "ext/files/dataset.hpp"

#include <algorithm>

namespace clvsip::ext
{
namespace
{

constexpr int max_chunks = 1024;
constexpr std::uint64_t no_size = 0xFFFF'FFFF;

/// The fixed fields at the start of a chunk.
class Chunk_fields
{
public:
  Chunk_fields(Input& input, std::uint64_t position, std::uint64_t size, std::size_t needed,
               char const* name)
    : bytes_(input.text(position, needed))
  {
    if (size < needed || bytes_.size() < needed)
      reject_file(input.name(), "it is cut short inside its {}", name);
  }

  std::string_view text(std::size_t first, std::size_t count) const
  {
    return std::string_view(bytes_).substr(first, count);
  }
  std::uint64_t number(std::size_t first, std::size_t count) const
  {
    return little_endian(text(first, count));
  }

private:
  std::string bytes_;
};

struct Tracks
{
  Sample_format format;
  std::size_t count;
  std::uint64_t sample_rate;
};

Tracks tracks_of(Input& input, std::uint64_t position, std::uint64_t size)
{
  constexpr std::uint64_t pcm = 1;
  constexpr std::uint64_t floating = 3;
  constexpr std::uint64_t extensible = 0xFFFE;
  Chunk_fields const fields(input, position, size, size >= 40 ? 40 : 16, "fmt chunk");
  auto const tag = fields.number(fields.number(0, 2) == extensible && size >= 40 ? 24 : 0, 2);
  auto const count = fields.number(2, 2);
  auto const block = fields.number(12, 2);
  auto const bits = fields.number(14, 2);
  if (tag != pcm && tag != floating)
    reject_file(input.name(), "its WAV encoding is {:#06x}; convert it to PCM or float", tag);

  // Numbers with fewer bits than their bytes hold are read with their padding.
  auto const width = count == 0 ? 0 : block / count;
  if (width == 0 || width * count != block || bits == 0 || bits > 8 * width)
    reject_file(input.name(), "its fmt chunk gives {} channels of {} bits in blocks of {} bytes",
                count, bits, block);
  Sample_format const format{tag == floating ? 'f' : width == 1 ? 'u' : 'i', width};
  if (!format.is_known() || width > 8)
    reject_file(input.name(), "it has {} samples of {} bytes; convert them to 2, 3 or 4 bytes",
                tag == pcm ? "PCM" : "float", width);
  return {format, count, fields.number(4, 4)};
}

/// Whether the bytes after a data chunk are anything but another chunk, a tag or padding.
bool samples_follow(Input& input, std::uint64_t first_byte, std::uint64_t size)
{
  constexpr std::size_t most_padding = 4096;
  constexpr std::uint64_t largest_piped_chunk = 1 << 28;
  auto const end = first_byte + size;
  auto const rest = input.text(end, most_padding);
  auto const room = input.size() ? *input.size() - end : largest_piped_chunk;
  auto const is_chunk = [&](std::string_view head) {
    return head.starts_with("ID3") || head.starts_with("TAG") ||
           (head.size() >= 8 && little_endian(head.substr(4, 4)) <= room &&
            std::ranges::all_of(head.substr(0, 4), [](char c) { return c >= ' ' && c <= '~'; }));
  };
  bool const is_padding = rest.size() < most_padding && rest.find_first_not_of('\0') == rest.npos;
  // Not every writer pads an odd size.
  return rest.size() >= (size == 0 ? 1 : 8) && !is_padding && !is_chunk(rest) &&
         !(size % 2 == 1 && is_chunk(rest.substr(1)));
}

/// A writer that used a pipe or was stopped leaves a size that is missing or too small.
Extent extent_of(Input& input, std::uint64_t first_byte, std::uint64_t size)
{
  auto const present = input.size().value_or(first_byte) - first_byte;
  // What SoX, arecord and others write in place of a size. SoX rounds it down to whole blocks.
  bool const stands_in = size > 0x7FFE'0000 && size <= 0x8000'0000 && size > present;
  if (size == no_size || stands_in)
    return {first_byte};
  // Past 4 GiB, some writers let the size wrap.
  if (size < present)
    size += (present - size) >> 32 << 32;
  if (size <= present)
    return samples_follow(input, first_byte, size) ? Extent{first_byte} : Extent{first_byte, size};
  auto const check_end = [&input, first_byte, size] {
    if (samples_follow(input, first_byte, size))
      reject_file(input.name(),
                  "its samples run past the {} bytes that its WAV header claims; to read them all, "
                  "name the file instead of piping it",
                  size);
  };
  return {.first_byte = first_byte, .bytes = size, .at_end_of_pipe = check_end};
}

Dataset dataset_of(Shared_input const& input, Tracks tracks, Extent const& extent,
                   Recording_options const& options)
{
  auto const channels = options.channels.value_or(tracks.count == 2 ? 1 : tracks.count);
  tracks.format.complex = 2 * channels == tracks.count;
  if (!tracks.format.complex && channels != tracks.count)
    reject_file(input->name(), "its {} tracks are neither {} real channels nor {} pairs of I and Q",
                tracks.count, channels, channels);
  Metadata metadata{.channels = channels};
  if (tracks.sample_rate != 0)
    metadata.sample_rate = tracks.sample_rate;
  return {tracks.format.complex ? "WAV, tracks paired as I and Q" : "WAV",
          {input},
          tracks.format,
          metadata,
          interleaved_source(input, extent, tracks.format, channels)};
}

} // namespace

Dataset open_wav(Shared_input const& input, Recording_options const& options)
{
  Chunk_fields const riff(*input, 0, 12, 12, "header");
  auto const form = riff.text(0, 4);
  if (form != "RIFF" && form != "RF64" && form != "BW64")
    reject_file(input->name(),
                "it begins with \"{}\"; convert it to little-endian WAV (RIFF or RF64)",
                excerpt(form));

  std::optional<Tracks> tracks;
  std::optional<std::uint64_t> long_size;
  std::uint64_t position = 12;
  for (int chunk = 0; chunk != max_chunks; ++chunk)
  {
    auto const head = input->text(position, 8);
    if (head.size() != 8)
      reject_file(input->name(), "it is cut short: it ends before its data chunk");
    auto const size = little_endian(head.substr(4));
    position += 8;
    if (head.starts_with("fmt "))
      tracks = tracks_of(*input, position, size);
    else if (head.starts_with("ds64"))
      long_size = Chunk_fields(*input, position, size, 16, "ds64 chunk").number(8, 8);
    else if (head.starts_with("data"))
    {
      if (!tracks)
        reject_file(input->name(), "it has no fmt chunk before its data chunk");
      auto const extent = size == no_size && long_size > 0U && long_size <= max_count
                              ? Extent{position, long_size}
                              : extent_of(*input, position, size);
      return dataset_of(input, *tracks, extent, options);
    }
    position += size + size % 2;
  }
  reject_file(input->name(), "it has no data chunk among its first {} chunks", max_chunks);
}

} // namespace clvsip::ext
