// Results go to standard output, and complaints to standard error.
#pragma once

#include <algorithm>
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

/// Always one line.
inline void complain(std::string message)
{
  std::ranges::replace_if(message, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  std::fprintf(stderr, "clvsip: %s\n", message.c_str());
}

} // namespace tool
