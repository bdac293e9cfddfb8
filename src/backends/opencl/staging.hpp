// A fused task taken apart, for a library that works on packed buffers and fuses nothing.
#pragma once

#include "backends/opencl/launcher.hpp"

namespace vsip::impl::opencl
{

/// Maps that fill the library's inputs and take up its output.
class Staged_task
{
public:
  struct Scratch final : Mirrored_storage
  {
    std::size_t needed_bytes = 0;
  };

  /// For transforms from `input` to `output`, which hold whole complex lines: clFFT's real
  /// transforms take two lines as one, so a NaN or a large value would leak into the other.
  /// The last maps each follow a transform, and the others come before the first.
  Staged_task(Task const&, Fft_core const&);
  /// The left factor to `input`, the right one to `second_input`, and the last pass from `output`.
  Staged_task(Task const&, Matrix_product const&);

  void allocate(Buffer_pool&);
  /// One for each of the maps.
  std::vector<Launcher::Launch> build(Launcher&) const;

  Scratch input;
  Scratch second_input;
  Scratch output;
  std::vector<Task> maps;

private:
  void add_map(Pass);
};

} // namespace vsip::impl::opencl
