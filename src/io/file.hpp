// What the readers and writers share: an open file, and errors that name it.
#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <string_view>
#include <utility>

namespace clvsip::io
{

/// Closes its file. Like the system's calls, it takes -1 for none.
class Descriptor
{
public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept
  {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

  /// False, with errno set, unless all were written.
  bool write(std::string_view bytes) const;

private:
  int number_;
};

/// Whether the path is a name of the open file.
bool is_same_file(int descriptor, std::filesystem::path const&);

/// Throws std::runtime_error.
[[noreturn]] void reject_file(std::filesystem::path const&, std::string_view problem);

template <typename First, typename... Rest>
[[noreturn]] void reject_file(std::filesystem::path const& path,
                              fmt::format_string<First const&, Rest const&...> problem,
                              First const& first, Rest const&... rest)
{
  reject_file(path, fmt::format(problem, first, rest...));
}

/// As in "PATH: cannot write: No space left on device", from errno.
[[noreturn]] void reject_errno(std::filesystem::path const&, char const* action);

/// Text from a file, cut short and without control characters, to quote in a message.
std::string excerpt(std::string_view);

/// Of ASCII letters, whatever the locale.
std::string lower_case(std::string_view);

} // namespace clvsip::io
