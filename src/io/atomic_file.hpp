// A file that takes the place of another only once all of it is on the disk.
#pragma once

#include "io/file.hpp"

#include <string>

namespace clvsip::io
{

/// Where the file system allows, it has no name until it is finished, so a program that is killed
/// leaves nothing behind. A pipe or a device cannot be replaced, and gets each write at once.
class Atomic_file
{
public:
  explicit Atomic_file(std::filesystem::path);
  Atomic_file(Atomic_file const&) = delete;
  Atomic_file& operator=(Atomic_file const&) = delete;
  ~Atomic_file();

  void write(std::string_view bytes);
  /// False for a pipe or a device.
  bool can_rewrite() const { return !target_.empty(); }
  /// Writes over the file's first bytes.
  void rewrite_start(std::string_view bytes);
  /// Makes every later call fail.
  void abandon() { file_ = Descriptor(); }
  void commit();

  /// Commits two files that belong together. The old `last` goes first, so that it is never seen
  /// beside the new `first`.
  static void commit_pair(Atomic_file& first, Atomic_file& last);

private:
  void require_open() const;
  void flush();
  /// The slow step, which leaves the old file alone.
  void sync();
  void close_under_a_name();
  void replace();
  [[noreturn]] void fail();

  std::filesystem::path path_;
  /// Both are empty for a pipe or a device.
  std::filesystem::path target_;
  std::filesystem::path name_;
  bool is_named_ = false;
  Descriptor file_;
  std::string pending_;
};

} // namespace clvsip::io
