// Files and pipes of samples for the tests.
#pragma once

#include "radar/scene.hpp"

#include <clvsip/files.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

namespace test
{

/// Gives bytes a path: that of a file, or of a pipe that a thread feeds.
class Source
{
public:
  Source(std::string const& bytes, bool piped)
  {
    if (!piped)
    {
      write_file(path_, bytes);
      return;
    }
    std::array<int, 2> ends{};
    // A program that inherited the writing end would never see the pipe end.
    REQUIRE(pipe2(ends.data(), O_CLOEXEC) == 0);
    // A reader that refuses the file leaves early.
    std::signal(SIGPIPE, SIG_IGN);
    read_end_ = ends[0];
    path_ = "/dev/fd/" + std::to_string(read_end_);
    feeder_ = std::jthread([bytes, end = ends[1]] {
      [[maybe_unused]] auto const written = write(end, bytes.data(), bytes.size());
      close(end);
    });
  }

  ~Source()
  {
    if (read_end_ >= 0)
      close(read_end_);
  }

  std::string const& path() const { return path_; }

private:
  Scratch_directory scratch_;
  std::string path_ = scratch_.path() / "samples";
  int read_end_ = -1;
  std::jthread feeder_;
};

/// What is left of a recording: one sample of each channel, then the next.
inline Values read_rest(clvsip::Recording& recording, length_type block_length = 5)
{
  Values values;
  vsip::Matrix<Cdouble> block(recording.channels(), block_length);
  while (auto const count = recording.read(block))
    for (vsip::index_type n = 0; n != count; ++n)
      for (vsip::index_type channel = 0; channel != block.size(0); ++channel)
        values.push_back(block.get(channel, n));
  return values;
}

struct Contents
{
  clvsip::Metadata metadata;
  Values values;
  bool truncated;
  /// A line for each.
  std::string warnings;
};

inline Contents contents_of(std::string const& bytes, bool piped,
                            clvsip::Recording_options const& options = {})
{
  Source const source(bytes, piped);
  clvsip::Recording recording(source.path(), options);
  auto values = read_rest(recording);
  CHECK(recording.length_known());
  CHECK(recording.length() * recording.channels() == values.size());
  std::string warnings;
  for (auto const& warning : recording.warnings())
    warnings += warning + '\n';
  return {recording.metadata(), std::move(values), recording.truncated(), warnings};
}

inline std::string little_endian(std::uint64_t value, int bytes)
{
  std::string text;
  for (int i = 0; i != bytes; ++i)
    text += static_cast<char>(value >> 8 * i);
  return text;
}

inline std::string npy_file(std::string const& type, std::string const& shape,
                            std::string const& data, bool fortran = false, char version = 1)
{
  auto const header = "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") +
                      ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY" + std::string{version, 0} +
         little_endian(header.size(), version == 1 ? 2 : 4) + header + data;
}

} // namespace test
