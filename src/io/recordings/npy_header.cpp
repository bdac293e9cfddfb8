#include "io/recordings/npy_header.hpp"

#include "io/recordings/dataset.hpp"

#include <fmt/ranges.h>

#include <charconv>
#include <set>

namespace clvsip::io
{
namespace
{

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t max_header_bytes = 65535;
constexpr std::size_t max_axes = 64;

/// As in "<c8".
std::optional<Sample_format> format_of(std::string_view type)
{
  auto order = std::endian::native;
  if (type.find_first_of("<>=|") == 0)
  {
    order = type[0] == '<' ? std::endian::little : type[0] == '>' ? std::endian::big : order;
    type.remove_prefix(1);
  }
  std::size_t bytes = 0;
  if (type.size() < 2 || std::from_chars(type.begin() + 1, type.end(), bytes).ptr != type.end())
    return std::nullopt;
  bool const complex = type[0] == 'c';
  Sample_format const format{complex ? 'f' : type[0], complex ? bytes / 2 : bytes, complex, order};
  return format.is_known() && format.bytes() == bytes ? std::optional(format) : std::nullopt;
}

/// Reads the Python dictionary that NumPy and its imitators write.
class Parser
{
public:
  Parser(Input const& input, std::string_view text) : input_(input), rest_(text) {}

  Npy_header dictionary()
  {
    Npy_header header;
    std::set<std::string_view> keys;
    expect("{");
    for_each_item("}", [&] {
      auto const key = string();
      expect(":");
      if (!keys.insert(key).second)
        fail("each key once");
      if (key == "descr")
        header.format = dtype();
      else if (key == "fortran_order")
        header.fortran_order = boolean();
      else if (key == "shape")
        header.shape = shape();
      else
        fail("no keys but descr, fortran_order and shape");
    });
    if (keys.size() != 3)
      fail("descr, fortran_order and shape");
    return header;
  }

private:
  [[noreturn]] void fail(std::string_view expected) const
  {
    reject_file(input_.name(), "its NumPy header is damaged: expected {} at \"{}\"", expected,
                excerpt(rest_.substr(0, std::min<std::size_t>(rest_.find("  "), 30))));
  }

  bool take(std::string_view token)
  {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    bool const found = rest_.starts_with(token);
    rest_.remove_prefix(found ? token.size() : 0);
    return found;
  }

  void expect(std::string_view token)
  {
    if (!take(token))
      fail(token);
  }

  void for_each_item(std::string_view end, std::function<void()> const& read)
  {
    while (!take(end))
    {
      read();
      if (!take(","))
        return expect(end);
    }
  }

  std::string_view string()
  {
    auto const end = take("'") ? rest_.find('\'') : take("\"") ? rest_.find('"') : rest_.npos;
    if (end == rest_.npos)
      fail("a string");
    return std::exchange(rest_, rest_.substr(end + 1)).substr(0, end);
  }

  bool boolean()
  {
    bool const value = take("True");
    if (!value && !take("False"))
      fail("True or False");
    return value;
  }

  Sample_format dtype()
  {
    if (take("["))
      reject_file(input_.name(),
                  "it is a structured array; save one of its fields, or a view of it "
                  "as plain numbers");
    auto const type = string();
    if (auto const format = format_of(type))
      return *format;
    reject_file(input_.name(), "its dtype is '{}', but must be one of numbers or bool",
                excerpt(type));
  }

  std::vector<std::uint64_t> shape()
  {
    std::vector<std::uint64_t> sizes;
    expect("(");
    for_each_item(")", [&] {
      if (sizes.size() == max_axes)
        reject_file(input_.name(), "it has more than {} axes, which is the limit", max_axes);
      auto const [end, error] = std::from_chars(rest_.begin(), rest_.end(), sizes.emplace_back());
      if (error != std::errc())
        fail("a size below 2^64");
      rest_ = {end, rest_.end()};
      take("L"); // Python 2
    });
    return sizes;
  }

  Input const& input_;
  std::string_view rest_;
};

std::uint64_t array_bytes(Input const& input, Npy_header const& header)
{
  std::uint64_t bytes = header.format.bytes();
  bool empty = false;
  for (auto const size : header.shape)
  {
    if (size > max_count / bytes)
      reject_file(input.name(), "its shape {} needs more than 2^53 bytes, which is the limit",
                  excerpt(header.shape_text()));
    bytes *= std::max<std::uint64_t>(size, 1);
    empty |= size == 0;
  }
  return empty ? 0 : bytes;
}

} // namespace

std::string Npy_header::shape_text() const
{
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

Npy_header read_npy_header(Input& input)
{
  if (input.text(0, magic.size()) != magic)
    reject_file(input.name(), "it is not a NumPy .npy file");
  std::uint64_t position = magic.size();
  auto const next = [&](std::size_t count) {
    auto bytes = input.text(position, count);
    if (bytes.size() != count)
      reject_file(input.name(), "it is cut short inside its NumPy header");
    position += count;
    return bytes;
  };
  auto const version = unsigned_of(next(2).substr(0, 1));
  if (version < 1 || version > 3)
    reject_file(input.name(), "its .npy format version is {}, but must be 1, 2 or 3", version);
  auto const length = unsigned_of(next(version == 1 ? 2 : 4));
  if (length > max_header_bytes)
    reject_file(input.name(), "its NumPy header claims {} bytes, and the limit is {}", length,
                max_header_bytes);

  auto header = Parser(input, next(length)).dictionary();
  header.first_byte = position;
  header.bytes = array_bytes(input, header);
  return header;
}

void require_whole_array(Input& input, Npy_header const& header)
{
  input.make_seekable();
  if (auto const present = *input.size() - header.first_byte; present < header.bytes)
    reject_file(input.name(), "it is cut short: its shape {} needs {} bytes, but only {} follow",
                header.shape_text(), header.bytes, present);
}

std::optional<std::string> surplus_of(Input& input, Npy_header const& header)
{
  auto const end = header.first_byte + header.bytes;
  if (input.ends_at(end))
    return std::nullopt;
  return fmt::format("{} its array of shape {}",
                     input.text(end, magic.size()) == magic ? "another array follows"
                                                            : "more bytes follow",
                     excerpt(header.shape_text()));
}

std::string npy_preamble(Npy_header const& header)
{
  constexpr std::size_t alignment = 64;
  constexpr std::size_t fixed_bytes = magic.size() + 4;
  auto const& format = header.format;
  auto text = fmt::format("{{'descr': '{}{}{}', 'fortran_order': {}, 'shape': {}, }}",
                          format.width == 1                     ? '|'
                          : format.order == std::endian::little ? '<'
                                                                : '>',
                          format.complex ? 'c' : format.kind, format.bytes(),
                          header.fortran_order ? "True" : "False", header.shape_text());
  text.append(alignment - 1 - (fixed_bytes + text.size()) % alignment, ' ') += '\n';
  return std::string(magic) +
         std::string{1, 0, static_cast<char>(text.size()), static_cast<char>(text.size() >> 8)} +
         text;
}

} // namespace clvsip::io
