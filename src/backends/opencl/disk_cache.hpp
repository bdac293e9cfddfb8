// Compiled programs on disk. The cache is disposable: any failure is just a miss.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace vsip::impl::opencl
{

class Disk_cache
{
public:
  using Binary = std::vector<unsigned char>;

  /// An empty path turns the cache off.
  explicit Disk_cache(std::filesystem::path directory) : directory_(std::move(directory)) {}

  bool is_on() const { return !directory_.empty(); }

  /// `key` is everything that the binary depends on. An entry holds it in full, with a checksum.
  std::optional<Binary> load(std::string const& key) const;
  /// Writes a new file and renames it, so other processes see all of an entry or none.
  void save(std::string const& key, Binary const&) const;

private:
  std::filesystem::path path_of(std::string const& key) const;

  std::filesystem::path directory_;
};

} // namespace vsip::impl::opencl
