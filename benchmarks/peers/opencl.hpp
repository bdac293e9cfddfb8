// The peers that use OpenCL, on clVSIP's device but in a context of their own.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120

#include "peers/peer.hpp"

#include <clvsip/control.hpp>

#include <CL/opencl.hpp>

namespace versus
{

cl::Device find_device(clvsip::Device_info const&);

/// As CUDA spells it. Throws Absent unless the device is an NVIDIA GPU that tells it.
std::string cuda_uuid(cl::Device const&);

/// A problem's inputs and a cleared output on the device.
class Opencl_run
{
public:
  Opencl_run(measure::Problem const&, cl::CommandQueue queue);

  void wait() const { queue_.finish(); }
  void copy_output(void* to, std::size_t offset, std::size_t bytes) const;

protected:
  cl::CommandQueue queue_;
  cl::Context context_;
  std::vector<cl::Buffer> inputs_;
  cl::Buffer output_;
};

Peer opencl_copy(cl::CommandQueue const&);
/// Adds two vectors with a kernel whose arguments are all set for each launch.
Peer bare_launch(cl::CommandQueue const&);
Peer clfft(cl::CommandQueue const&);
Peer vkfft(cl::CommandQueue const&);

} // namespace versus
