// What the readers and writers share: an open C stream, and errors that name their file.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace clvsip::ext
{

struct File_closer
{
  void operator()(std::FILE* file) const { std::fclose(file); }
};

using File = std::unique_ptr<std::FILE, File_closer>;

/// Throws std::runtime_error.
[[noreturn]] void reject_file(std::filesystem::path const&, std::string_view problem);

/// As in "PATH: cannot write: No space left on device", from errno.
[[noreturn]] void reject_errno(std::filesystem::path const&, char const* action);

struct Input_file
{
  File stream;
  std::uint64_t bytes;
};

/// Takes regular files only, so that it never waits on a pipe and the size is known.
Input_file open_input(std::filesystem::path const&);

/// Reads exactly `count` bytes, or throws.
void read_bytes(std::FILE*, std::filesystem::path const&, void* bytes, std::size_t count);

} // namespace clvsip::ext
