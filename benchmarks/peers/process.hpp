// Child processes.
#pragma once

#include "measure/text.hpp"

#include <sys/types.h>

#include <filesystem>

namespace versus
{

std::filesystem::path this_program();

/// A program whose standard input and output are ours to write and read. Its end is awaited.
class Process
{
public:
  explicit Process(measure::Words command);
  ~Process();

  Process(Process const&) = delete;
  Process& operator=(Process const&) = delete;

  // Both throw std::runtime_error if the program has ended.
  void write(std::string_view);
  std::string read_line();

private:
  pid_t child_ = 0;
  int socket_ = -1;
};

} // namespace versus
