#include "io/file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace clvsip::io
{

namespace fs = std::filesystem;

Descriptor::~Descriptor()
{
  auto const cause = errno;
  if (number_ >= 0)
    close(number_);
  errno = cause;
}

bool Descriptor::write(std::string_view bytes) const
{
  while (!bytes.empty())
    if (auto const count = ::write(number_, bytes.data(), bytes.size()); count >= 0)
      bytes.remove_prefix(count);
    else if (errno != EINTR)
      return false;
  return true;
}

bool is_same_file(int descriptor, fs::path const& path)
{
  struct stat opened{};
  struct stat named{};
  return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

void reject_file(fs::path const& path, std::string_view problem)
{
  throw std::runtime_error(fmt::format("{}: {}", path.string(), problem));
}

void reject_errno(fs::path const& path, char const* action)
{
  auto const cause = std::generic_category().message(errno);
  reject_file(path, "cannot {}: {}", action, cause);
}

std::string excerpt(std::string_view text)
{
  constexpr std::size_t most = 160;
  std::string shown(text.substr(0, most));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return text.size() > most ? shown + "..." : shown;
}

std::string lower_case(std::string_view text)
{
  std::string lower(text);
  for (auto& c : lower)
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

} // namespace clvsip::io
