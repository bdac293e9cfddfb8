#include "io/recordings/riff.hpp"

#include "io/recordings/dataset.hpp"

#include <algorithm>
#include <array>

namespace clvsip::io
{
namespace
{

constexpr std::uint64_t no_size = 0xFFFF'FFFF;
/// SoX, arecord and others write about 2 GiB in place of a size. SoX rounds it down to whole
/// blocks.
constexpr std::uint64_t least_stand_in = 0x7FFE'0001;

constexpr auto file_ids = std::to_array<std::string_view>({"RIFF", "RIFX", "RF64", "BW64"});
constexpr auto familiar_ids = std::to_array<std::string_view>(
    {"data", "kiwi", "fmt ", "ds64", "fact", "auxi", "LIST", "id3 ", "ID3 ", "JUNK", "junk",
     "PAD ", "FLLR", "bext", "iXML", "axml", "chna", "cue ", "smpl", "PEAK", "_PMX"});

/// Starts of chunks that are too particular to occur in samples. A ? is any byte.
constexpr auto markers =
    std::to_array<std::string_view>({"RIFF????WAVE", "RIFX????WAVE", "RF64????WAVE", "BW64????WAVE",
                                     "LIST????INFO", "LIST????adtl", "id3 ????ID3", "ID3 ????ID3"});

constexpr auto starts_marker = [] {
  std::array<bool, 256> table{};
  for (auto const marker : markers)
    table[marker[0]] = true;
  return table;
}();

/// As far as both go.
bool agrees(std::string_view bytes, std::string_view marker)
{
  auto const length = std::min(bytes.size(), marker.size());
  return std::equal(marker.begin(), marker.begin() + length, bytes.begin(),
                    [](char wanted, char byte) { return wanted == '?' || wanted == byte; });
}

bool is_id(std::string_view id)
{
  return id.size() == 4 && std::ranges::all_of(id, [](char c) { return c >= ' ' && c <= '~'; });
}

} // namespace

bool Chunk::is_file_header() const { return std::ranges::count(file_ids, id) != 0; }

Riff::Riff(Input& input) : input_(&input)
{
  auto const header = at(0);
  if (!header.is_file_header())
    reject_file(input.name(), "it begins with \"{}\", but WAV begins with RIFF, RIFX, RF64 or BW64",
                excerpt(header.id));
  enter(header);
}

std::uint64_t Riff::number(std::uint64_t position, std::size_t bytes) const
{
  return unsigned_of(input_->text(position, bytes), order_);
}

Chunk Riff::at(std::uint64_t position) const
{
  auto const head = input_->text(position, 8);
  if (head.size() != 8)
    return {};
  Chunk chunk{head.substr(0, 4), position + 8, unsigned_of(head.substr(4), order_)};
  // Only the word WAVE comes before the chunks that it holds.
  if (chunk.is_file_header())
    chunk.size = 4;
  return chunk;
}

std::optional<Chunk> Riff::familiar_at(std::uint64_t position) const
{
  if (input_->ends_at(position))
    return Chunk{};
  auto chunk = at(position);
  if (std::ranges::count(familiar_ids, chunk.id) != 0 ||
      (chunk.is_file_header() && input_->text(chunk.body, 4) == "WAVE"))
    return chunk;
  if (chunk.id.starts_with("TAG"))
    return Chunk{"ID3", position, 128};
  if (chunk.id == "APET" && input_->text(position, 8) == "APETAGEX")
    return Chunk{"APE", position + 32, unsigned_of(input_->text(position + 12, 4))};
  if (!chunk.id.starts_with("ID3"))
    return std::nullopt;
  Chunk tag{"ID3", position + 10};
  for (char const byte : input_->text(position + 6, 4))
    tag.size = tag.size << 7 | (byte & 0x7F);
  return tag;
}

/// Samples often spell four letters, but seldom go on with a size that leads to another chunk.
std::optional<Chunk> Riff::plausible_at(std::uint64_t position) const
{
  auto const chunk = at(position);
  if (!is_id(chunk.id) || chunk.is_file_header())
    return std::nullopt;
  if (!input_->size() && chunk.size > Input::pipe_reach / 2)
    return chunk.end() <= claimed_end_ ? std::optional(chunk) : std::nullopt;
  auto const leads_on = [&](std::uint64_t next) { return familiar_at(next) || is_id(at(next).id); };
  bool const fits = !input_->text(chunk.end() - 1, 1).empty();
  return fits && (leads_on(chunk.end()) || leads_on(chunk.end() + chunk.size % 2))
             ? std::optional(chunk)
             : std::nullopt;
}

std::optional<Chunk> Riff::after(Chunk const& chunk) const
{
  // Not every writer pads an odd size.
  bool const odd = chunk.size % 2 != 0 || chunk.end() % 2 != 0;
  for (auto const find : {&Riff::familiar_at, &Riff::plausible_at})
    for (int pad = 0; pad != (odd ? 2 : 1); ++pad)
      if (auto next = (this->*find)(chunk.end() + pad))
        return next;
  return std::nullopt;
}

void Riff::enter(Chunk const& chunk)
{
  if (chunk.is_file_header())
  {
    order_ = chunk.id == "RIFX" ? std::endian::big : std::endian::little;
    auto const size = number(chunk.body - 4, 4);
    start_ = chunk.body;
    claimed_end_ = size >= least_stand_in ? 0 : start_ + size;
    long_data_size_ = 0;
  }
  else if (chunk.id == "ds64")
  {
    if (chunk.size < 16)
      reject_file(input_->name(), "it is cut short inside its ds64 chunk");
    auto const long_size = [&](std::uint64_t position) {
      auto const size = number(position, 8);
      return size <= max_count ? size : 0;
    };
    claimed_end_ = start_ + long_size(chunk.body);
    long_data_size_ = long_size(chunk.body + 8);
  }
}

std::optional<std::uint64_t> Riff::size_of_data(Chunk const& data) const
{
  if (data.size == no_size && long_data_size_ != 0)
    return long_data_size_;
  auto const present = input_->size().value_or(data.body) - data.body;
  bool const stands_in =
      data.size >= least_stand_in && data.size <= 0x8000'0000 && data.size > present;
  if (data.size == no_size || stands_in)
    return std::nullopt;

  // Past 4 GiB, some writers let the size wrap.
  auto const wraps = data.size < present ? (present - data.size) >> 32 : 0;
  if (data.size != 0 && wraps == 0)
    return data.size;
  if (auto const next = after(data); next && !next->id.empty())
    return data.size;
  Chunk const unwrapped{data.id, data.body, data.size + (wraps << 32)};
  if (wraps != 0 && after(unwrapped))
    return unwrapped.size;
  return data.size == 0 ? std::nullopt : std::optional(data.size);
}

std::optional<std::size_t> Riff::find_end_of_samples(std::uint64_t position, std::string_view bytes,
                                                     std::size_t step) const
{
  for (std::size_t offset = 0; offset < bytes.size(); offset += step)
  {
    auto const first = offset + ((position + offset) % 2 != 0 && bytes[offset] == 0 ? 1 : 0);
    if (first != bytes.size() && !starts_marker[static_cast<unsigned char>(bytes[first])])
      continue;
    // A live pipe is asked for further bytes only if these could be the start of a marker.
    for (auto const marker : markers)
      if (agrees(bytes.substr(first), marker))
        if (auto const whole = input_->text(position + first, marker.size());
            whole.size() == marker.size() && agrees(whole, marker))
          return offset;
  }
  return std::nullopt;
}

} // namespace clvsip::io
