// A fused task taken apart, for a library that transforms packed buffers and fuses nothing.
#pragma once

#include "backends/opencl/buffer_pool.hpp"

namespace vsip::impl::opencl
{

/// Each pass becomes a map that reads the last transform from `output`, and leaves the next one's
/// values in `input`. Both hold packed lines.
class Staged_task
{
public:
  struct Scratch final : Mirrored_storage
  {};

  explicit Staged_task(Task const&);

  void allocate(Buffer_pool&);

  Scratch input;
  Scratch output;
  /// The last ones each follow a transform. The others come before the first.
  std::vector<Task> maps;

private:
  std::size_t bytes_ = 0;
};

} // namespace vsip::impl::opencl
