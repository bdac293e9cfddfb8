// Bytes by their position, from a file or a pipe.
#pragma once

#include "io/file.hpp"

#include <clvsip/metadata.hpp>

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clvsip::io
{

class Input
{
public:
  /// How far a pipe can go back from the furthest byte that has been read.
  static constexpr std::size_t pipe_reach = 1 << 17;

  /// "-" is standard input. `content` is what the file should be, for messages.
  explicit Input(std::filesystem::path const&, Warning_handler = {},
                 char const* content = "recording");

  /// For messages.
  std::filesystem::path const& name() const { return name_; }
  /// None for a pipe.
  std::optional<std::uint64_t> size() const { return size_; }
  bool is(std::filesystem::path const&) const;

  /// Returns how many bytes there were, which is fewer than asked only at the end.
  std::size_t read(std::uint64_t position, std::span<std::byte>);
  /// Likewise. The caller bounds `most`.
  std::string text(std::uint64_t position, std::size_t most);

  /// Whether no more follows than the few zeros or blanks with which some writers end a file.
  bool ends_at(std::uint64_t position);
  /// The first few thousand of `most` bytes, after any units that are all zeros: enough to judge
  /// how samples are stored. Empty if there are only zeros for a long way.
  std::string first_signal(std::uint64_t position, std::optional<std::uint64_t> most,
                           std::size_t unit);

  bool has_listener() const { return static_cast<bool>(on_warning_); }

  template <typename... Values>
  void warn(fmt::format_string<Values const&...> text, Values const&... values) const
  {
    if (on_warning_)
      on_warning_(fmt::format("{}: {}", name_.string(), fmt::format(text, values...)));
  }

  /// Copies the rest of a pipe to a temporary file, so that it has a size and any order will do.
  void make_seekable();

private:
  /// One call of the system. Returns 0 at the end.
  std::size_t fetch(std::uint64_t position, std::span<std::byte>);
  bool move_window(std::uint64_t position);

  std::filesystem::path name_;
  Warning_handler on_warning_;
  Descriptor file_;
  std::optional<std::uint64_t> size_;
  /// Where standard input stood in its file.
  std::uint64_t origin_ = 0;
  std::vector<std::byte> window_;
  std::uint64_t window_start_ = 0;
  std::size_t window_filled_ = 0;
};

/// A whole number of up to 8 bytes.
std::uint64_t unsigned_of(std::string_view bytes, std::endian = std::endian::little);

} // namespace clvsip::io
