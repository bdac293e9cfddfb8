// The peers that use OpenCL, on clVSIP's device but in a context of their own.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120

#include "peers/peer.hpp"

#include <CL/opencl.hpp>

namespace versus
{

/// Of clVSIP's device, as CUDA spells it. Throws Absent unless that is an NVIDIA GPU that tells it.
std::string cuda_uuid();

/// A problem's inputs and a cleared output on the device.
class Opencl_buffers
{
public:
  explicit Opencl_buffers(measure::Problem const&);

  void wait() const { queue_.finish(); }
  void copy_output(void* to, std::size_t offset, std::size_t bytes) const;

protected:
  cl::CommandQueue queue_;
  cl::Context context_;
  std::vector<cl::Buffer> inputs_;
  cl::Buffer output_;
};

} // namespace versus
