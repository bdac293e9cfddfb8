#include "io/recordings/tar.hpp"

#include <charconv>

namespace clvsip::io
{
namespace
{

constexpr std::uint64_t block = 512;
constexpr std::size_t max_entries = 16384;
constexpr std::size_t max_path_bytes = 4096;
constexpr std::uint64_t max_extension_bytes = 1 << 20;

std::string_view up_to_nul(std::string_view field) { return field.substr(0, field.find('\0')); }

std::optional<std::uint64_t> number_of(std::string_view text, int base)
{
  std::uint64_t value = 0;
  auto const [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

/// Octal, or from 8 GiB on, big-endian binary behind a byte of 0x80.
std::optional<std::uint64_t> field_number(std::string_view field)
{
  if (field.starts_with(std::string_view("\x80\0\0\0", 4)))
    return unsigned_of(field.substr(4), std::endian::big);
  field = up_to_nul(field);
  field.remove_prefix(std::min(field.find_first_not_of(' '), field.size()));
  return field.empty() ? 0 : number_of(field.substr(0, field.find(' ')), 8);
}

bool checksum_holds(std::string_view header)
{
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i != block; ++i)
    sum += i >= 148 && i < 156 ? ' ' : static_cast<unsigned char>(header[i]);
  return field_number(header.substr(148, 8)) == sum;
}

std::string path_of(std::string_view header)
{
  std::string const name(up_to_nul(header.substr(0, 100)));
  // GNU keeps other things where POSIX keeps the start of a long path.
  std::string const prefix(header[262] == '\0' ? up_to_nul(header.substr(345, 155)) : "");
  return prefix.empty() ? name : prefix + '/' + name;
}

/// What earlier entries say about the next member.
struct Overrides
{
  std::optional<std::string> path;
  std::optional<std::uint64_t> bytes;
  bool sparse = false;
};

/// Records are "LENGTH KEY=VALUE\n". Returns whether they all are.
bool read_pax(std::string_view records, Overrides& next)
{
  while (!records.empty())
  {
    auto const space = records.find(' ');
    auto const equals = records.find('=');
    auto const length = number_of(records.substr(0, space), 10).value_or(0);
    if (length == 0 || length > records.size() || equals >= length - 1 || space >= equals)
      return false;
    auto const key = records.substr(space + 1, equals - space - 1);
    auto const value = records.substr(equals + 1, length - equals - 2);
    if ((key == "path" && !next.sparse) || key == "GNU.sparse.name")
      next.path = value;
    if (key == "size")
      next.bytes = number_of(value, 10);
    if (key == "size" && !next.bytes)
      return false;
    next.sparse |= key.starts_with("GNU.sparse.");
    records.remove_prefix(length);
  }
  return true;
}

void read_extension(Input& input, char type, Tar_member const& entry, Overrides& next)
{
  if (entry.bytes > max_extension_bytes)
    reject_file(input.name(), "an extended tar header has {} bytes, and the limit is {}",
                entry.bytes, max_extension_bytes);
  auto const text = input.text(entry.first_byte, entry.bytes);
  if (type == 'L')
    next.path = up_to_nul(text);
  else if (type == 'x' && !read_pax(text, next))
    reject_file(input.name(), "the pax header at byte {} is damaged", entry.first_byte);
  if (next.path && next.path->size() > max_path_bytes)
    reject_file(input.name(), "a member's path has {} bytes, and the limit is {}",
                next.path->size(), max_path_bytes);
}

} // namespace

Tar_members list_tar(Input& input)
{
  Tar_members members;
  Overrides next;
  std::uint64_t position = 0;
  for (std::size_t entries = 0; entries <= max_entries; ++entries)
  {
    auto const header = input.text(position, block);
    if (header.find_first_not_of('\0') == std::string::npos)
    {
      // As after `cat` of two archives.
      if (!input.first_signal(position, std::nullopt, 1).empty())
        input.warn("more follows the end of the archive, and is left out");
      return members;
    }
    if (header.size() != block)
      reject_file(input.name(), "it is cut short inside the tar header at byte {}", position);
    auto const own_size = field_number(std::string_view(header).substr(124, 12));
    if (!checksum_holds(header) || !own_size)
      reject_file(input.name(), "the tar header at byte {} is damaged", position);

    char const type = header[156];
    bool const extends = type == 'x' || type == 'g' || type == 'L' || type == 'K';
    auto const path = next.path.value_or(path_of(header));
    Tar_member const entry{position + block, extends ? *own_size : next.bytes.value_or(*own_size),
                           (type == '0' || type == '\0' || type == '7') && !next.sparse};
    if (auto const present = *input.size() - entry.first_byte; entry.bytes > present)
      reject_file(input.name(), "it is cut short: {} should have {} bytes, but only {} follow",
                  excerpt(path), entry.bytes, present);
    if (extends)
      read_extension(input, type, entry, next);
    else
    {
      members.insert_or_assign(std::filesystem::path(path).lexically_normal(), entry);
      next = {};
    }
    position = entry.first_byte + (entry.bytes + block - 1) / block * block;
  }
  reject_file(input.name(), "it has more than {} entries, which is the limit", max_entries);
}

} // namespace clvsip::io
