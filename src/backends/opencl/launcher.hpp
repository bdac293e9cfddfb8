// Launches generated kernels on one queue. It has its own kernel objects, because their arguments
// are not thread-safe.
#pragma once

#include "backends/opencl/context.hpp"

namespace vsip::impl::opencl
{

class Launcher
{
public:
  struct Kernel
  {
    cl::Kernel handle;
    /// What the compiled kernel allows, which may be less than the device does.
    std::int64_t max_group_size;
  };

  /// A task's plan with its kernels built. The task must outlive it.
  struct Launch // NOLINT(bugprone-exception-escape): as Kernel_plan
  {
    codegen::Plan plan;
    codegen::small_vector<Kernel*, 4> kernels = {};
    std::vector<std::unique_ptr<Pooled_buffer>> scratch = {};
  };

  Launcher(Context& context, cl::CommandQueue const& queue) : context_(context), queue_(queue) {}

  Launch build(Task const&);
  void enqueue(Launch&);

  /// Orders the queue's next command after other queues' work on the buffer.
  cl::Buffer const& use(Buffer&, bool writes);
  /// Whether a buffer has been used since this was last asked.
  bool take_busy() { return std::exchange(busy_, false); }

  Context& context() const { return context_; }
  cl::CommandQueue const& queue() const { return queue_; }

private:
  Kernel& kernel_for(codegen::Plan const&, std::size_t number);
  void enqueue(Launch const&, std::size_t kernel);

  Context& context_;
  cl::CommandQueue const& queue_;
  std::unordered_map<std::string, Kernel> kernels_;
  bool busy_ = false;
};

/// Runs the rest of a task that may have begun to write.
void without_replay(auto const& action)
{
  try
  {
    translating_errors(action);
  }
  catch (Device_error const& error)
  {
    throw Device_error(Device_error::Cause::interrupted, error.what());
  }
}

} // namespace vsip::impl::opencl
