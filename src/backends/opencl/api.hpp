// OpenCL 1.2 through the Khronos C++ bindings, and its errors as ours.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120

#include "core/device.hpp"

#include <CL/opencl.hpp>

namespace vsip::impl::opencl
{

Device_error device_error(char const* call, cl_int code);

/// Runs `action`, and turns a cl::Error into a Device_error.
decltype(auto) translating_errors(auto const& action)
{
  try
  {
    return action();
  }
  catch (cl::Error const& error)
  {
    throw device_error(error.what(), error.err());
  }
}

} // namespace vsip::impl::opencl
