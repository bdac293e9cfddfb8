// Transfers by way of pinned memory, for many bytes or for many pieces.
//
// Threads pack a load into one pinned stage while the other crosses the bus; a driver would do that
// copy on one thread. A load crosses in one piece, and is spread out on the device, which does that
// a hundred times as fast as the bus's engine.
#pragma once

#include "backends/opencl/context.hpp"

namespace vsip::impl::opencl
{

class Relay
{
public:
  Relay(Context& context, Stream& stream) : context_(context), stream_(stream) {}

  /// False if there is no memory for its stages, as there may not be during an eviction.
  bool prepare(std::span<Rectangle const>);

  // These return when the host memory is the caller's again.
  void upload(Buffer&, std::span<Rectangle const>, std::byte const* host);
  void download(Buffer&, std::span<Rectangle const>, std::byte* host);

private:
  struct Stage
  {
    std::shared_ptr<std::byte> memory;
    cl::Event transfer;
  };

  Context& context_;
  Stream& stream_;
  std::array<Stage, 2> stages_;
  std::unique_ptr<Buffer> device_stage_;
};

} // namespace vsip::impl::opencl
