// One thread's transfers between the host and the device.
#pragma once

#include "backends/opencl/relay.hpp"

namespace vsip::impl::opencl
{

/// The functions are those of Device_queue.
class Transfers
{
public:
  Transfers(Context& context, Stream& kernels)
    : context_(context), kernels_(kernels), relay_(context, kernels)
  {}

  void upload(Buffer&, Byte_set const&, std::byte const* host);
  void download(Buffer&, Byte_set const&, std::byte* host);
  void fill(Buffer&, std::size_t bytes, Scalar const&);

  std::shared_ptr<Fence> start_upload(Buffer&, Byte_set const&, std::byte const* host);
  std::shared_ptr<Fence> start_download(Buffer&, Byte_set const&, std::byte* host);

  void finish();

private:
  void limit_lead(std::int64_t bytes, cl::Event const& handover);
  Stream& stream_for(Buffer const&, void const* host, std::optional<Stream>& own, char const* role);

  Context& context_;
  Stream& kernels_;
  Relay relay_;
  // One for each direction, so that both overlap with kernels and with each other.
  std::optional<Stream> uploads_;
  std::optional<Stream> downloads_;
  /// A recent handover of shared memory, and the bytes of those since.
  cl::Event checkpoint_;
  std::int64_t bytes_past_checkpoint_ = 0;
};

} // namespace vsip::impl::opencl
