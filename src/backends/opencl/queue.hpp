// One thread's way to the device: it takes each task to generated kernels or to a library.
#pragma once

#include "backends/opencl/clfft.hpp"
#include "backends/opencl/launcher.hpp"
#include "backends/opencl/transfers.hpp"

namespace vsip::impl::opencl
{

class Queue final : public Device_queue
{
public:
  explicit Queue(Context&);

  void run(Task const&, std::unique_ptr<Kept_plan>&) override;
  void prepare(Task const&) override;
  std::unique_ptr<Device_memory> allocate(std::size_t bytes) override;
  void upload(Device_memory&, Byte_set const&, std::byte const* host) override;
  void download(Device_memory&, Byte_set const&, std::byte* host) override;
  void fill(Device_memory&, std::size_t bytes, Scalar const&) override;
  std::shared_ptr<Fence> start_upload(Device_memory&, Byte_set const&, std::byte const*) override;
  std::shared_ptr<Fence> start_download(Device_memory&, Byte_set const&, std::byte*) override;
  void meet_application(Device_memory&, bool writes) override;
  void finish() override;

  /// Where the kernels go.
  Stream& stream() { return stream_; }

private:
  void start(Task const&, std::unique_ptr<Kept_plan>&);
  Launcher::Launch const& launch_for(Task const&, std::unique_ptr<Kept_plan>&);
  void run_reduction(Launcher::Launch const&, primitive::Reduce const&);
  void run_with_clfft(Task const&);

  Context& context_;
  Stream stream_;
  Transfers transfers_;
  Launcher launcher_;
  Clfft clfft_;
};

} // namespace vsip::impl::opencl
