// Child processes.
#pragma once

#include "measure/text.hpp"

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <optional>

namespace measure
{

std::filesystem::path this_program();
/// Runs the command in place of this program.
[[noreturn]] void become(Words command);

/// A program whose standard input and output are ours to write and read. Its end is awaited.
class Process
{
public:
  using Clock = std::chrono::steady_clock;

  /// It is killed if it still has to answer at the deadline.
  explicit Process(Words command, std::optional<Clock::time_point> deadline = {});
  ~Process();

  Process(Process const&) = delete;
  Process& operator=(Process const&) = delete;

  // Both throw std::runtime_error if the program has ended.
  void write(std::string_view);
  std::string read_line();

private:
  std::optional<Clock::time_point> deadline_;
  pid_t child_ = 0;
  int socket_ = -1;
};

} // namespace measure
