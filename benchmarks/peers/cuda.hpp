// What the peers that use CUDA share.
#pragma once

#include "peers/peer.hpp"

#include <cuComplex.h>
#include <cuda_runtime.h>

namespace versus
{

/// The GPU that clVSIP uses. Throws Absent if CUDA lacks it.
cudaDeviceProp select_cuda_device();

/// A problem's inputs and a cleared output on the GPU.
class Cuda_buffers
{
public:
  explicit Cuda_buffers(measure::Problem const&);

  static void wait();
  void copy_output(void* to, std::size_t offset, std::size_t bytes) const;

protected:
  template <typename T = cuComplex>
  T* input(std::size_t n = 0) const
  {
    return static_cast<T*>(inputs_[n].get());
  }

  template <typename T = cuComplex>
  T* output() const
  {
    return static_cast<T*>(output_.get());
  }

  measure::Work work_;

private:
  std::vector<std::shared_ptr<void>> inputs_;
  std::shared_ptr<void> output_;
};

} // namespace versus
