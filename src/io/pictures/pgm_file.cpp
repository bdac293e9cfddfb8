#include "io/pictures/pgm_file.hpp"

#include "io/atomic_file.hpp"

#include <algorithm>
#include <charconv>

namespace clvsip::io
{
namespace
{

/// Editors on Windows put it before a plain PGM.
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::size_t longest_word = 64;
constexpr std::size_t longest_line = 1024;

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool ends_word(char c) { return is_space(c) || c == '#'; }

/// Takes a file's bytes in order, so that a pipe will do.
class Scanner
{
public:
  explicit Scanner(Input& input) : input_(input) {}

  Input const& input() const { return input_; }

  /// The next bytes, which are fewer only at the end. Valid until the next call.
  std::string_view peek(std::size_t count)
  {
    if (buffer_.size() - next_ < count)
    {
      auto const more = input_.text(fetched_, std::max<std::size_t>(count, 1 << 16));
      fetched_ += more.size();
      buffer_.erase(0, next_).append(more);
      next_ = 0;
    }
    return std::string_view(buffer_).substr(next_, count);
  }

  bool at_end() { return input_.ends_at(fetched_ - (buffer_.size() - next_)); }

  /// Over bytes that peek() has given.
  void skip(std::size_t count) { next_ += count; }

  /// Stops before the end of its line.
  void skip_comment()
  {
    for (auto next = peek(1); !next.empty() && next != "\n" && next != "\r"; next = peek(1))
      skip(1);
  }

  /// The next word, which is empty at the end. Valid until the next call.
  std::string_view word()
  {
    for (auto next = peek(1); !next.empty() && ends_word(next[0]); next = peek(1))
      if (next[0] == '#')
        skip_comment();
      else
        skip(1);
    auto const text = peek(longest_word);
    auto const length = std::ranges::find_if(text, ends_word) - text.begin();
    skip(length);
    return text.substr(0, length);
  }

  /// Appends up to `count` bytes. Memory grows as they arrive, so a false size costs nothing.
  void append_to(std::vector<std::uint8_t>& bytes, std::size_t count)
  {
    while (count != 0)
    {
      auto const piece = peek(std::min<std::size_t>(count, 1 << 16));
      if (piece.empty())
        return;
      bytes.insert(bytes.end(), piece.begin(), piece.end());
      skip(piece.size());
      count -= piece.size();
    }
  }

private:
  Input& input_;
  std::uint64_t fetched_ = 0;
  std::string buffer_;
  std::size_t next_ = 0;
};

std::optional<std::size_t> whole_number(std::string_view word)
{
  std::size_t value = 0;
  auto const [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size() || word.size() == longest_word)
    return std::nullopt;
  return value;
}

Raster_shape read_shape(Scanner& in)
{
  auto const& name = in.input().name();
  auto const field = [&](char const* what) {
    auto const word = in.word();
    if (word.empty())
      reject_file(name, "the PGM is cut short before its {}", what);
    auto const value = whole_number(word);
    if (!value)
      reject_file(name, "the PGM has \"{}\" where its {} should be", excerpt(word), what);
    return *value;
  };
  auto const columns = field("width");
  auto const rows = field("height");
  check_claimed_size(name, rows, columns);
  auto const maxval = field("maxval");
  if (maxval == 0 || maxval > 65535)
    reject_file(name, "the PGM's maxval is {}, but must be from 1 to 65535", maxval);
  return {rows, columns, static_cast<unsigned>(maxval)};
}

[[noreturn]] void reject_sample(Input const& input, Raster_shape const& shape, std::size_t index,
                                std::string_view sample)
{
  reject_file(input.name(),
              "the sample in row {}, column {} is \"{}\", but must be a whole number from 0 to the "
              "maxval, {}",
              index / shape.columns, index % shape.columns, excerpt(sample), shape.full_scale);
}

[[noreturn]] void reject_short(Input const& input, Raster_shape const& shape, std::size_t samples)
{
  reject_file(input.name(), "the PGM is cut short after {} of its {} samples", samples,
              shape.rows * shape.columns);
}

std::vector<std::uint8_t> read_plain(Scanner& in, Raster_shape const& shape)
{
  std::vector<std::uint8_t> bytes;
  auto const width = shape.sample_bytes();
  auto const count = shape.rows * shape.columns;
  for (std::size_t i = 0; i != count; ++i)
  {
    auto const word = in.word();
    if (word.empty())
      reject_short(in.input(), shape, i);
    auto const sample = whole_number(word);
    if (!sample || *sample > shape.full_scale)
      reject_sample(in.input(), shape, i, word);
    if (i % shape.columns == 0)
      bytes.resize(bytes.size() + shape.row_bytes());
    store_sample(&bytes[i * width], width, *sample);
  }
  return bytes;
}

/// Takes the one whitespace byte that ends the header. Returns how many of the next bytes could
/// be either samples or more of the header, such as the LF of a CRLF.
std::size_t end_header(Scanner& in)
{
  bool const comment = in.peek(1) == "#";
  if (comment)
    in.skip_comment();
  bool const line_ended = in.peek(1) == "\n";
  in.skip(in.peek(1).size());
  auto const rest = in.peek(longest_line);
  // Writers differ on whether the end of a comment's line counts as that byte.
  if (line_ended)
    return comment && !rest.empty() && is_space(rest[0]) ? 1 : 0;
  auto end = rest.find_first_not_of(" \t\r");
  if (end != std::string_view::npos && rest[end] == '#')
    end = rest.find('\n', end);
  return end != std::string_view::npos && rest[end] == '\n' ? end + 1 : 0;
}

bool at_end_of_picture(Scanner& in)
{
  auto const next = in.peek(3);
  return next.empty() || is_pgm(next);
}

std::vector<std::uint8_t> read_binary(Scanner& in, Raster_shape const& shape)
{
  auto const doubtful = end_header(in);
  auto const width = shape.sample_bytes();
  std::vector<std::uint8_t> bytes;
  bytes.reserve(std::min<std::uint64_t>(shape.bytes() + doubtful, in.input().size().value_or(0)));
  in.append_to(bytes, shape.bytes());
  // The picture's end shows where it began.
  if (doubtful != 0 && !at_end_of_picture(in))
  {
    in.append_to(bytes, doubtful);
    bytes.erase(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(doubtful));
    if (!at_end_of_picture(in))
      reject_file(in.input().name(),
                  "the PGM has more bytes than its header claims, and more than one after its "
                  "maxval, so its samples cannot be found; was it written or copied as text?");
  }
  if (bytes.size() != shape.bytes())
    reject_short(in.input(), shape, bytes.size() / width);
  if (shape.full_scale != 255 && shape.full_scale != 65535)
    for (std::size_t i = 0; i != bytes.size(); i += width)
      if (auto const sample = load_sample(&bytes[i], width); sample > shape.full_scale)
        reject_sample(in.input(), shape, i / width, std::to_string(sample));
  return bytes;
}

/// Further samples mean that the header is wrong, and the picture with it.
void check_rest(Scanner& in, Raster_shape const& shape, bool plain)
{
  if (in.at_end())
    return;
  // With less than another row or column, the sizes are not in doubt.
  auto const line = std::min(shape.rows, shape.columns) * shape.sample_bytes();
  bool const has_line = in.peek(line).size() == line;
  auto const word = in.word();
  if (is_pgm(word))
    in.input().warn("it holds several pictures, and all but the first are left out");
  else if (plain ? whole_number(word).has_value() : has_line && !word.empty())
    reject_file(in.input().name(), "the PGM has more samples than the {} that its header claims",
                shape.rows * shape.columns);
  else if (!word.empty())
    in.input().warn("more follows the end of the PGM, and is left out");
}

} // namespace

bool is_pgm(std::string_view start)
{
  if (start.starts_with(byte_order_mark))
    start.remove_prefix(byte_order_mark.size());
  return (start.starts_with("P5") || start.starts_with("P2")) &&
         (start.size() == 2 || ends_word(start[2]));
}

Raster load_pgm(Input& input)
{
  Scanner in(input);
  bool const plain = in.word().ends_with("P2");
  auto const shape = read_shape(in);
  auto bytes = plain ? read_plain(in, shape) : read_binary(in, shape);
  check_rest(in, shape, plain);
  return {shape, std::move(bytes)};
}

void save_pgm(std::filesystem::path const& path, Raster_shape const& shape,
              std::uint8_t const* pixels)
{
  Atomic_file file(path);
  file.write(fmt::format("P5\n{} {}\n{}\n", shape.columns, shape.rows, shape.full_scale));
  file.write({reinterpret_cast<char const*>(pixels), shape.bytes()});
  file.commit();
}

} // namespace clvsip::io
