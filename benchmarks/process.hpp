// Child processes, and a place for their files.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace versus
{

using Words = std::vector<std::string>;

std::filesystem::path this_program();

/// A program whose standard input and output are ours to write and read. Its end is awaited.
class Process
{
public:
  /// `environment` has NAME=VALUE entries to add.
  explicit Process(Words const& command, Words const& environment = {});
  ~Process();

  Process(Process const&) = delete;
  Process& operator=(Process const&) = delete;

  // Both throw std::runtime_error if the program has ended.
  void write_line(std::string const&);
  std::string read_line();

private:
  std::string name_;
  pid_t child_ = 0;
  int socket_ = -1;
};

/// A new directory, removed with all that it holds.
class Scratch_directory
{
public:
  Scratch_directory();
  ~Scratch_directory();

  Scratch_directory(Scratch_directory const&) = delete;
  Scratch_directory& operator=(Scratch_directory const&) = delete;

  std::filesystem::path const& path() const { return path_; }

private:
  std::filesystem::path path_;
};

} // namespace versus
