// Launches generated kernels on one queue. It has its own kernel objects, because their arguments
// are not thread-safe.
#pragma once

#include "backends/opencl/context.hpp"

#include <unordered_map>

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
    // As the last member, it gets a false -Wstringop-overread from GCC 12.
    codegen::small_vector<std::shared_ptr<Kernel>, 4> kernels = {};
    codegen::Plan plan;
  };

  using Scratch = std::vector<std::unique_ptr<Held_buffer>>;

  Launcher(Context& context, Stream& stream)
    : context_(context), stream_(stream), is_nvidia_(is_nvidia(context.device()))
  {}

  /// Says which task the launches that follow are for. It must outlive them.
  void begin(Task const& task)
  {
    task_ = &task;
    written_.clear();
  }

  Launch build(Task const&);
  /// Returns the plan's scratch buffers, for a caller that wants what is left in them.
  Scratch enqueue(Launch const&);

  /// Whether a kernel has been launched that writes a block which the task reads. Until then, the
  /// task can start again.
  bool has_overwritten_input() const;

  /// Runs a step of the task. If that fails when the task can no longer start again, it frees the
  /// idle buffers and tries once more.
  void retry(auto const& step)
  {
    try
    {
      translating_errors(step);
    }
    catch (Device_error const&)
    {
      if (!has_overwritten_input())
        throw;
      context_.trim();
      step();
    }
  }

  std::unique_ptr<Held_buffer> borrow(std::size_t bytes) const
  {
    return context_.pool().borrow(bytes, stream_);
  }

  Context& context() const { return context_; }
  Stream& stream() const { return stream_; }

private:
  using Tables = codegen::small_vector<std::shared_ptr<Buffer const>, 8>;

  /// Only on a driver that is known to bear it.
  bool compiles_in_parallel() const { return is_nvidia_; }
  /// Builds the programs and checks their families, each in a thread of its own. Whatever fails
  /// here fails again when its turn comes.
  void build_together(codegen::Plan const&);
  std::shared_ptr<Kernel> kernel_for(codegen::Kernel_plan const&);
  /// Returns the first table of the next kernel.
  Tables::const_iterator enqueue(Launch const&, std::size_t kernel, Scratch const&,
                                 Tables::const_iterator table);

  Context& context_;
  Stream& stream_;
  bool is_nvidia_;
  std::unordered_map<std::string, std::shared_ptr<Kernel>> kernels_;
  Task const* task_ = nullptr;
  /// By the kernels launched for it so far.
  codegen::small_vector<Storage const*, 8> written_;
};

} // namespace vsip::impl::opencl
