// Runs the project's programs as a user would.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace test
{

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

std::string read_file(std::filesystem::path const&);
void write_file(std::filesystem::path const&, std::string const& content);

/// The path of a file under CLVSIP_TEST_DATA. If it is absent, the test is skipped.
std::optional<std::filesystem::path> find_data(std::string const& name);
/// Likewise, the stem of a SigMF recording.
std::optional<std::string> find_recording(std::string const& name);

/// The command that runs the programs of a cross build. Empty in any other.
std::vector<std::string> emulator();

struct Outcome
{
  /// The exit status, or 128 plus the number of the signal that ended it.
  int status;
  std::string out;
  std::string err;
};

/// Descriptors to give a program. By default it shares the test's input, and its errors are kept.
struct Streams
{
  int in = -1;
  int err = -1;
};

class Running_program
{
public:
  /// `command` starts with the name of a program of this build. `environment` has NAME=VALUE
  /// entries to add.
  explicit Running_program(std::vector<std::string> command,
                           std::vector<std::string> const& environment = {}, Streams = {});

  /// In bytes, so far.
  std::size_t peak_memory() const;
  Outcome wait();

private:
  Scratch_directory scratch_;
  int process_ = 0;
};

inline Outcome run_program(std::vector<std::string> command,
                           std::vector<std::string> const& environment = {}, Streams streams = {})
{
  return Running_program(std::move(command), environment, streams).wait();
}

} // namespace test
