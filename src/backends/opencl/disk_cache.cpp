#include "backends/opencl/disk_cache.hpp"

#include <boost/crc.hpp>
#include <fmt/format.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <memory>

namespace vsip::impl::opencl
{
namespace
{

// An entry is its checksum in 16 hexadecimal digits, the key, and the binary.
constexpr std::size_t checksum_length = 16;
constexpr off_t max_entry_bytes = off_t{1} << 28;

std::string checksum(std::string_view data)
{
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~0ULL, ~0ULL, true, true> crc;
  crc.process_bytes(data.data(), data.size());
  return fmt::format("{:016x}", crc.checksum());
}

struct Close
{
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

using File = std::unique_ptr<std::FILE, Close>;

/// Empty unless the file is this user's own: what it holds will run as code.
std::string read_own_file(std::filesystem::path const& path)
{
  File const file(std::fopen(path.c_str(), "rbe"));
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0 || !S_ISREG(status.st_mode) ||
      status.st_uid != geteuid() || status.st_size > max_entry_bytes)
    return {};
  std::string content(static_cast<std::size_t>(status.st_size), '\0');
  content.resize(std::fread(content.data(), 1, content.size(), file.get()));
  return content;
}

} // namespace

std::filesystem::path Disk_cache::path_of(std::string const& key) const
{
  return directory_ / (checksum(key) + ".bin");
}

std::optional<Disk_cache::Binary> Disk_cache::load(std::string const& key) const
{
  auto const entry = is_on() ? read_own_file(path_of(key)) : std::string();
  if (entry.size() <= checksum_length + key.size())
    return std::nullopt;
  auto const body = std::string_view(entry).substr(checksum_length);
  if (!entry.starts_with(checksum(body)) || !body.starts_with(key))
    return std::nullopt;
  return Binary(body.begin() + std::ssize(key), body.end());
}

void Disk_cache::save(std::string const& key, Binary const& binary) const
{
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::create_directories(directory_, ignored))
    fs::permissions(directory_, fs::perms::owner_all, ignored);

  auto draft = (directory_ / "draft-XXXXXX").string();
  int const descriptor = mkostemp(draft.data(), O_CLOEXEC);
  if (descriptor < 0)
    return;
  auto entry = key + std::string(binary.begin(), binary.end());
  entry.insert(0, checksum(entry));
  bool const written = write(descriptor, entry.data(), entry.size()) == std::ssize(entry);
  if (close(descriptor) != 0 || !written || std::rename(draft.c_str(), path_of(key).c_str()) != 0)
    fs::remove(draft, ignored);
}

} // namespace vsip::impl::opencl
