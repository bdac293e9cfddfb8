#include "io/atomic_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

namespace clvsip::io
{
namespace
{

namespace fs = std::filesystem;

constexpr std::size_t buffer_bytes = 1 << 16;
constexpr mode_t new_file_mode = 0666;

std::string path_of(Descriptor const& file) { return fmt::format("/proc/self/fd/{}", file.get()); }

/// None if the file system has no such files, or if it could not be given a name later.
Descriptor open_unnamed(fs::path const& folder)
{
  Descriptor file(open((folder / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_file_mode));
  return file && access(path_of(file).c_str(), F_OK) == 0 ? std::move(file) : Descriptor();
}

/// As for /dev/stdout. Replacing that file would lose what is in it, and all that is printed later.
Descriptor own_stream_at(fs::path const& path)
{
  for (int const stream : {STDOUT_FILENO, STDERR_FILENO})
    if (is_same_file(stream, path))
      return Descriptor(fcntl(stream, F_DUPFD_CLOEXEC, 0));
  return Descriptor();
}

/// As fs::canonical, for a file that is yet to be made.
fs::path new_target(fs::path path)
{
  path = fs::current_path() / path;
  for (std::error_code absent; fs::is_symlink(path, absent);)
    path = path.parent_path() / fs::read_symlink(path);
  return path;
}

} // namespace

Atomic_file::Atomic_file(fs::path path) : path_(std::move(path))
{
  std::error_code reported_by_open;
  auto const old = fs::status(path_, reported_by_open);
  bool const replaces = fs::is_regular_file(old);
  if (replaces)
    file_ = own_stream_at(path_);
  if (file_)
    return;
  if (replaces || old.type() == fs::file_type::not_found)
  {
    // A link stays a link, and a change of folder does not move the file.
    target_ = replaces ? fs::canonical(path_) : new_target(path_);
    name_ = target_.parent_path() / fmt::format(".clvsip-{:08x}.part", std::random_device()());
    file_ = open_unnamed(target_.parent_path());
    is_named_ = !file_;
    if (is_named_)
      file_ =
          Descriptor(open(name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, new_file_mode));
  }
  else
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  if (!file_)
    reject_errno(path_, "write");
  // Not every file system has permissions.
  if (replaces)
    fchmod(file_.get(), static_cast<mode_t>(old.permissions()));
}

Atomic_file::~Atomic_file()
{
  if (is_named_)
    unlink(name_.c_str());
}

void Atomic_file::write(std::string_view bytes)
{
  require_open();
  if (!target_.empty() && pending_.size() + bytes.size() < buffer_bytes)
  {
    pending_ += bytes;
    return;
  }
  flush();
  if (!file_.write(bytes))
    fail();
}

void Atomic_file::rewrite_start(std::string_view bytes)
{
  require_open();
  flush();
  if (pwrite(file_.get(), bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    fail();
}

void Atomic_file::commit()
{
  sync();
  close_under_a_name();
  replace();
}

void Atomic_file::commit_pair(Atomic_file& first, Atomic_file& last)
{
  first.sync();
  last.sync();
  // Freeing a large file is slow. While it is open here, that waits until both are in place.
  Descriptor const old(open(first.target_.c_str(), O_PATH | O_CLOEXEC));
  first.close_under_a_name();
  last.close_under_a_name();
  if (!last.target_.empty() && unlink(last.target_.c_str()) != 0 && errno != ENOENT)
    last.fail();
  first.replace();
  last.replace();
}

void Atomic_file::require_open() const
{
  if (!file_)
    reject_file(path_, "cannot write after commit() or after a failure");
}

void Atomic_file::flush()
{
  if (!file_.write(pending_))
    fail();
  pending_.clear();
}

void Atomic_file::sync()
{
  require_open();
  flush();
  if (!target_.empty() && fsync(file_.get()) != 0)
    fail();
}

void Atomic_file::close_under_a_name()
{
  if (!target_.empty() && !is_named_ &&
      linkat(AT_FDCWD, path_of(file_).c_str(), AT_FDCWD, name_.c_str(), AT_SYMLINK_FOLLOW) != 0)
    fail();
  is_named_ = !target_.empty();
  if (close(file_.release()) != 0)
    fail();
}

void Atomic_file::replace()
{
  if (is_named_ && std::rename(name_.c_str(), target_.c_str()) != 0)
    fail();
  is_named_ = false;
}

void Atomic_file::fail()
{
  // A draft with a hole in it must never be committed.
  abandon();
  reject_errno(path_, "write");
}

} // namespace clvsip::io
