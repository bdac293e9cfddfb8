// One thread's command queue, with its own kernel objects: their arguments are not thread-safe.
#pragma once

#include "backends/opencl/clfft.hpp"
#include "backends/opencl/context.hpp"
#include "backends/opencl/staging.hpp"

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
  struct Kernel
  {
    cl::Kernel handle;
    /// What the compiled kernel allows, which may be less than the device does.
    std::int64_t max_group_size;
  };

  struct Launch
  {
    codegen::Kernel_plan plan;
    cl::Kernel* kernel;
  };

  Launch plan_launch(Task const&);
  std::vector<Launch> plan_launches(Staged_task const&);
  void enqueue(Launch const&, Buffer* partials = nullptr);
  void run_reduction(Task const&, Reduce_core const&);
  void run_with_clfft(Task const&);
  void run_with_clblast(Task const&, Matrix_product const&);
  cl::Buffer const& use(Buffer&, bool writes);

  Context& context_;
  cl::CommandQueue queue_;
  std::unordered_map<std::string, Kernel> kernels_;
  Clfft clfft_;
  bool busy_ = false;
};

} // namespace vsip::impl::opencl
