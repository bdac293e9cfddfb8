#include "support/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace vsip::impl
{

thread_local constinit bool is_checking_driver = false;
constinit Counters counters;

void write_trace(std::string text)
{
  std::ranges::replace(text, '\n', ' ');
  // One call, so that the lines of different threads do not mix.
  static_cast<void>(std::fputs(("clvsip: " + text + '\n').c_str(), stderr));
}

void report_transfer(Direction direction, std::int64_t bytes, std::string const& device,
                     char const* reason)
{
  bool const is_upload = direction == Direction::upload;
  (is_upload ? counters.bytes_to_device : counters.bytes_to_host) += bytes;
  trace([&] {
    return is_upload ? fmt::format("upload {} bytes to {}: {}", bytes, device, reason)
                     : fmt::format("download {} bytes from {}: {}", bytes, device, reason);
  });
}

} // namespace vsip::impl
