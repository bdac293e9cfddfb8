// One thread's command queue: it takes each task to generated kernels or to a library.
#pragma once

#include "backends/opencl/clfft.hpp"
#include "backends/opencl/launcher.hpp"

namespace vsip::impl::opencl
{

class Queue final : public Device_queue
{
public:
  explicit Queue(Context&);

  void run(Task const&) override;
  void prepare(Task const&) override;
  void upload(Device_memory&, std::size_t offset, std::span<std::byte const>) override;
  void download(Device_memory&, std::size_t offset, std::span<std::byte>) override;
  void fill(Device_memory&, std::size_t bytes, Scalar const&) override;
  void finish() override;

private:
  void run_reduction(Task const&, Reduce_core const&);
  void run_with_clfft(Task const&);

  Context& context_;
  cl::CommandQueue queue_;
  Launcher launcher_;
  Clfft clfft_;
};

} // namespace vsip::impl::opencl
