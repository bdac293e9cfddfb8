#include "support/trace.hpp"

#include <algorithm>
#include <cstdio>

namespace vsip::impl
{

constinit Counters counters;

void write_trace(std::string text)
{
  std::ranges::replace(text, '\n', ' ');
  // One call, so that the lines of different threads do not mix.
  static_cast<void>(std::fputs(("clvsip: " + text + '\n').c_str(), stderr));
}

} // namespace vsip::impl
