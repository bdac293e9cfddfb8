// CUDA's primary context and our OpenCL context, on one GPU. CUDA exports memory as a file
// descriptor, and OpenCL imports it by cl_khr_external_memory_opaque_fd.
#pragma once

#include "backends/cuda/driver.hpp"
#include "backends/opencl/context.hpp"

namespace vsip::impl::cuda
{

enum class Owner : std::uint8_t { cuda, opencl };

class Link
{
public:
  /// Throws std::runtime_error that says what is missing.
  explicit Link(opencl::Context&);

  /// Makes the primary context the thread's while it lives.
  class Scope
  {
  public:
    explicit Scope(Link const& link) { driver_.push_context(link.primary_context_); }
    ~Scope();

    Scope(Scope const&) = delete;
    Scope& operator=(Scope const&) = delete;

  private:
    Driver const& driver_ = driver();
  };

  int device() const { return device_; }
  opencl::Context& context() const { return context_; }

  /// Takes over the descriptor.
  cl::Buffer import(int descriptor, std::size_t bytes) const;
  /// The other side must have finished with the buffer.
  void pass(cl::Buffer const&, Owner to) const;

private:
  using Import = cl_mem (*)(cl_context, cl_ulong const*, cl_mem_flags, std::size_t, void*, cl_int*);
  using Pass = cl_int (*)(cl_command_queue, cl_uint, cl_mem const*, cl_uint, cl_event const*,
                          cl_event*);

  opencl::Context& context_;
  int device_;
  void* primary_context_ = nullptr;
  /// It has no kernels, so passing a buffer waits for none.
  cl::CommandQueue queue_;
  Import import_;
  Pass acquire_;
  Pass release_;
};

} // namespace vsip::impl::cuda
