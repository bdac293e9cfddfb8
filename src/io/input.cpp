#include "io/input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

namespace clvsip::io
{
namespace
{

namespace fs = std::filesystem;

constexpr std::size_t pipe_window = 4 * Input::pipe_reach;
/// Small, because scattered reads pay for all of it.
constexpr std::size_t file_window = 1 << 12;

} // namespace

Input::Input(fs::path const& path, Warning_handler on_warning, char const* content)
  : name_(path == "-" ? "standard input" : path), on_warning_(std::move(on_warning)),
    file_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                      : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY))
{
  struct stat status{};
  if (!file_ || fstat(file_.get(), &status) != 0)
    reject_errno(name_, "open");
  if (S_ISDIR(status.st_mode))
    reject_file(name_, "it is a folder, not a {}", content);
  if (isatty(file_.get()))
    reject_file(name_, "it is a terminal, not a {}; name a file or send one through a pipe",
                content);
  window_.resize(S_ISREG(status.st_mode) ? file_window : pipe_window);
  if (!S_ISREG(status.st_mode))
    return;
  origin_ = std::clamp<off_t>(lseek(file_.get(), 0, SEEK_CUR), 0, status.st_size);
  size_ = status.st_size - origin_;
}

bool Input::is(fs::path const& path) const { return is_same_file(file_.get(), path); }

std::size_t Input::fetch(std::uint64_t position, std::span<std::byte> bytes)
{
  if (size_ && position >= *size_)
    return 0;
  while (true)
  {
    auto const count = size_ ? pread(file_.get(), bytes.data(),
                                     std::min<std::uint64_t>(bytes.size(), *size_ - position),
                                     static_cast<off_t>(origin_ + position))
                             : ::read(file_.get(), bytes.data(), bytes.size());
    if (count == 0 && size_)
      reject_file(name_, "it became shorter while it was being read");
    if (count >= 0)
      return count;
    // Some programs hand over a pipe that does not block.
    if (pollfd wanted{file_.get(), POLLIN, 0}; errno == EAGAIN)
      poll(&wanted, 1, -1);
    else if (errno != EINTR)
      reject_errno(name_, "read");
  }
}

bool Input::move_window(std::uint64_t position)
{
  if (size_)
  {
    window_start_ = position;
    window_filled_ = 0;
  }
  else if (window_filled_ == window_.size())
  {
    std::ranges::copy(std::span(window_).last(pipe_reach), window_.begin());
    window_start_ += window_filled_ - pipe_reach;
    window_filled_ = pipe_reach;
  }
  if (position < window_start_)
    reject_file(name_, "cannot go back in a pipe");
  auto const room = std::span(window_).subspan(window_filled_);
  auto const count = fetch(position, size_ ? room.first(file_window) : room);
  window_filled_ += count;
  return count != 0;
}

std::size_t Input::read(std::uint64_t position, std::span<std::byte> bytes)
{
  auto rest = bytes;
  while (!rest.empty())
  {
    std::size_t count = 0;
    if (position >= window_start_ && position - window_start_ < window_filled_)
    {
      auto const first = position - window_start_;
      count = std::min<std::size_t>(rest.size(), window_filled_ - first);
      std::copy_n(&window_[first], count, rest.data());
    }
    else if (size_ && position < *size_ && rest.size() >= file_window)
      count = fetch(position, rest);
    else if (!move_window(position))
      break;
    position += count;
    rest = rest.subspan(count);
  }
  return bytes.size() - rest.size();
}

std::string Input::text(std::uint64_t position, std::size_t most)
{
  std::string bytes(most, '\0');
  bytes.resize(read(position, std::as_writable_bytes(std::span(bytes))));
  return bytes;
}

bool Input::ends_at(std::uint64_t position)
{
  constexpr std::size_t most_padding = 4096;
  constexpr std::string_view padding("\0 \r\n\x1A", 5);
  // One byte usually decides, and a live pipe may have no more yet.
  if (text(position, 1).find_first_not_of(padding) != std::string::npos)
    return false;
  auto const rest = text(position, most_padding);
  return rest.size() < most_padding && rest.find_first_not_of(padding) == std::string::npos;
}

std::string Input::first_signal(std::uint64_t position, std::optional<std::uint64_t> most,
                                std::size_t unit)
{
  constexpr std::uint64_t file_reach = 1 << 26;
  std::uint64_t const stretch = file_window / unit * unit;
  auto const reach = std::min(most.value_or(file_reach), size_ ? file_reach : pipe_reach / 2);
  for (std::uint64_t done = 0; done < reach; done += stretch)
  {
    auto bytes = text(position + done, std::min(stretch, reach - done));
    if (bytes.empty())
      break;
    if (auto const first = bytes.find_first_not_of('\0'); first != std::string::npos)
    {
      done += first / unit * unit;
      return text(position + done, std::min(stretch, most.value_or(done + stretch) - done));
    }
  }
  return {};
}

void Input::make_seekable()
{
  if (size_)
    return;
  char const* const folder = std::getenv("TMPDIR");
  auto name = (fs::path(folder && *folder ? folder : "/tmp") / "clvsip-XXXXXX").string();
  auto const action = fmt::format("keep a copy of the pipe as {} (set TMPDIR)", name);
  Descriptor copy(mkostemp(name.data(), O_CLOEXEC));
  // What has been read and dropped stays a hole, so that positions keep their meaning.
  if (!copy || unlink(name.c_str()) != 0 ||
      lseek(copy.get(), static_cast<off_t>(window_start_), SEEK_SET) < 0)
    reject_errno(name_, action.c_str());
  do
  {
    if (!copy.write({reinterpret_cast<char const*>(window_.data()), window_filled_}))
      reject_errno(name_, action.c_str());
    window_start_ += window_filled_;
    window_filled_ = fetch(window_start_, window_);
  } while (window_filled_ != 0);
  size_ = window_start_;
  file_ = std::move(copy);
}

std::uint64_t unsigned_of(std::string_view bytes, std::endian order)
{
  std::uint64_t value = 0;
  for (std::size_t i = 0; i != bytes.size(); ++i)
    value = value << 8 |
            static_cast<unsigned char>(bytes[order == std::endian::big ? i : bytes.size() - 1 - i]);
  return value;
}

} // namespace clvsip::io
