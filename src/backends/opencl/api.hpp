// OpenCL 1.2 through the Khronos C++ bindings, and its errors as ours.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120

#include "backends/device.hpp"

#include <CL/opencl.hpp>

#include <unistd.h>

namespace vsip::impl::opencl
{

Device_error device_error(char const* call, cl_int code);

/// For the habits of its driver. Launch shapes go by Device_limits::family.
inline bool is_nvidia(cl::Device const& device)
{
  return device.getInfo<CL_DEVICE_VENDOR_ID>() == 0x10DE;
}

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

/// Positive until the command has ended. Negative if it failed, or the driver will not say.
inline cl_int status_of(cl::Event const& event)
{
  cl_int status = 0;
  auto const error =
      clGetEventInfo(event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return error == CL_SUCCESS ? status : error;
}

/// Call once there is a context. From then on `driver_is_usable` turns false at exit, when the
/// driver may be gone, and in a child of fork(), where it would hang.
void watch_driver();
bool driver_is_usable();

/// For what holds OpenCL objects, and may die with a static object of the user's.
struct Delete_with_driver
{
  void operator()(auto* object) const
  {
    if (driver_is_usable())
      delete object;
  }
};

/// Has `End` called once at exit, but not in a child of fork(). Exit handlers run last in, first
/// out, so ask after a library's first use: it and the driver are then still whole.
template <void (*End)()>
void call_before_driver_exits()
{
  static pid_t const owner = getpid();
  [[maybe_unused]] static int const registered = std::atexit([] {
    if (getpid() == owner)
      End();
  });
}

} // namespace vsip::impl::opencl
