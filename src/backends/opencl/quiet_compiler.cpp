#include "backends/opencl/quiet_compiler.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

namespace vsip::impl::opencl
{
namespace
{

bool is_warning_count(std::string_view line)
{
  line.remove_prefix(std::min(line.find_first_not_of("0123456789"), line.size()));
  return line == " warning generated.\n" || line == " warnings generated.\n";
}

void pass_on(int held)
{
  std::string text(std::max<off_t>(lseek(held, 0, SEEK_END), 0), '\0');
  text.resize(std::max<ssize_t>(pread(held, text.data(), text.size(), 0), 0));
  for (std::string_view rest = text; !rest.empty();)
  {
    auto const line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    if (!is_warning_count(line))
      static_cast<void>(std::fwrite(line.data(), 1, line.size(), stderr));
    rest.remove_prefix(line.size());
  }
}

} // namespace

Quiet_compiler::Quiet_compiler()
  : original_(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)), held_(memfd_create("stderr", MFD_CLOEXEC))
{
  if (original_ >= 0 && held_ >= 0)
    dup2(held_, STDERR_FILENO);
}

Quiet_compiler::~Quiet_compiler()
{
  if (original_ >= 0 && held_ >= 0)
  {
    dup2(original_, STDERR_FILENO);
    pass_on(held_);
  }
  for (int const descriptor : {original_, held_})
    if (descriptor >= 0)
      close(descriptor);
}

} // namespace vsip::impl::opencl
