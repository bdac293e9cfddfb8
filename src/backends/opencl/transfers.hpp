// One thread's transfers between the host and the device.
#pragma once

#include "backends/opencl/context.hpp"

namespace vsip::impl::opencl
{

/// The functions are those of Device_queue.
class Transfers
{
public:
  Transfers(Context& context, Stream& kernels) : context_(context), kernels_(kernels) {}

  void upload(Buffer&, std::size_t offset, std::span<std::byte const>);
  void download(Buffer&, std::size_t offset, std::span<std::byte>);
  void fill(Buffer&, std::size_t bytes, Scalar const&);

  std::shared_ptr<Fence> start_upload(Buffer&, std::span<std::byte const>);
  std::shared_ptr<Fence> start_download(Buffer&, std::span<std::byte>);

  void finish();

private:
  /// Ordinary memory passes through two of these in turn: several threads copy it into or out of
  /// one while the other crosses the bus. A driver would do that copy on one thread.
  struct Stage
  {
    std::shared_ptr<std::byte> memory;
    cl::Event transfer;
  };

  bool prepare_stages(std::size_t bytes);
  void staged_upload(Buffer&, std::size_t offset, std::span<std::byte const>);
  void staged_download(Buffer&, std::size_t offset, std::span<std::byte>);
  void limit_lead(std::size_t bytes, cl::Event const& async_release);
  Stream& stream_for(Buffer const&, void const* host, std::optional<Stream>& own, char const* role);

  Context& context_;
  Stream& kernels_;
  // One for each direction, so that both overlap with kernels and with each other.
  std::optional<Stream> uploads_;
  std::optional<Stream> downloads_;
  std::array<Stage, 2> stages_;
  /// A recent async_release of shared memory, and the bytes of those since.
  cl::Event checkpoint_;
  std::size_t bytes_past_checkpoint_ = 0;
};

} // namespace vsip::impl::opencl
