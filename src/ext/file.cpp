#include "ext/file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

namespace clvsip::ext
{

namespace fs = std::filesystem;

void reject_file(fs::path const& path, std::string_view problem)
{
  throw std::runtime_error(fmt::format("{}: {}", path.string(), problem));
}

void reject_errno(fs::path const& path, char const* action)
{
  auto const cause = std::generic_category().message(errno);
  reject_file(path, fmt::format("cannot {}: {}", action, cause));
}

Input_file open_input(fs::path const& path)
{
  std::error_code reported_by_fopen;
  if (auto const status = fs::status(path, reported_by_fopen);
      fs::exists(status) && !fs::is_regular_file(status))
    reject_file(path, "it is not a regular file");
  File stream(std::fopen(path.c_str(), "rbe"));
  if (!stream)
    reject_errno(path, "open");
  return {std::move(stream), fs::file_size(path)};
}

void read_bytes(std::FILE* stream, fs::path const& path, void* bytes, std::size_t count)
{
  if (std::fread(bytes, 1, count, stream) == count)
    return;
  if (std::ferror(stream))
    reject_errno(path, "read");
  reject_file(path, "it became shorter while it was being read");
}

} // namespace clvsip::ext
