// Results go to standard output, and complaints to standard error.
#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

namespace tool
{

/// Flushes, so that a pipe gets each frame when it is ready and a failure is seen.
inline void print(std::string const& text)
{
  if (std::fputs(text.c_str(), stdout) == EOF || std::fflush(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

template <typename... Values>
[[noreturn]] void fail(fmt::format_string<Values...> message, Values&&... values)
{
  throw std::runtime_error(fmt::format(message, std::forward<Values>(values)...));
}

/// As in "1 frame" and "2 frames".
inline std::string counted(std::uint64_t count, char const* noun)
{
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// With spaces for control characters, so that a file's own text cannot steer the terminal.
inline std::string one_plain_line(std::string text)
{
  for (std::size_t i = 0; i != text.size(); ++i)
    if (unsigned char const c = text[i]; c < ' ' || c == 0x7F)
      text[i] = ' ';
    else if (c == 0xC2 && (text[i + 1] & 0xE0) == 0x80) // U+0080 to U+009F
      text.replace(i, 2, " ");
  return text;
}

inline void complain(std::string const& message)
{
  std::fprintf(stderr, "clvsip: %s\n", one_plain_line(message).c_str());
}

/// Shows what is going on while it lives, if standard error is a terminal.
class Status_line
{
public:
  explicit Status_line(std::string const& text) : width_(isatty(STDERR_FILENO) ? text.size() : 0)
  {
    if (width_ != 0)
      std::fputs(text.c_str(), stderr);
  }

  ~Status_line()
  {
    if (width_ != 0)
      std::fprintf(stderr, "\r%*s\r", static_cast<int>(width_), "");
  }

  Status_line(Status_line const&) = delete;
  Status_line& operator=(Status_line const&) = delete;

private:
  std::size_t width_;
};

} // namespace tool
