// A storage's device copy, in memory that comes from CUDA and goes back to it.
#pragma once

#include "backends/cuda/allocation.hpp"

namespace vsip::impl::cuda
{

/// The two drivers share no event, so the host waits for one side before the other may begin.
class Cuda_memory final : public opencl::Held_buffer
{
public:
  /// With `original`, the allocation stands in for so many bytes of other CUDA memory.
  Cuda_memory(std::shared_ptr<Allocation>, void* stream, std::span<std::byte> original = {});
  ~Cuda_memory() override;

  Cuda_memory(Cuda_memory const&) = delete;
  Cuda_memory& operator=(Cuda_memory const&) = delete;

  void admit(bool update) override;
  void release(bool update) override;

private:
  void start_copy(void* to, void const* from);

  std::shared_ptr<Allocation> allocation_;
  void* stream_;
  std::span<std::byte> original_;
  bool is_admitted_ = false;
};

} // namespace vsip::impl::cuda
