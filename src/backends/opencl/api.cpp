#include "backends/opencl/api.hpp"

#include <fmt/format.h>

#include <pthread.h>

namespace vsip::impl::opencl
{
namespace
{

constinit std::atomic<bool> is_usable = true;

void give_up_driver() { is_usable = false; }

} // namespace

void watch_driver()
{
  call_before_driver_exits<give_up_driver>();
  pthread_atfork(nullptr, nullptr, give_up_driver);
}

bool driver_is_usable() { return is_usable; }

Device_error device_error(char const* call, cl_int code)
{
  bool const no_memory = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
                         code == CL_OUT_OF_HOST_MEMORY;
  return {no_memory ? Device_error::Cause::no_memory : Device_error::Cause::other,
          fmt::format("clVSIP: {} failed with OpenCL error {}{}", call, code,
                      no_memory ? " (out of memory or resources)" : "")};
}

} // namespace vsip::impl::opencl
