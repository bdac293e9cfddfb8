#include "backends/opencl/api.hpp"

#include <fmt/format.h>

namespace vsip::impl::opencl
{

Device_error device_error(char const* call, cl_int code)
{
  bool const no_memory = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
                         code == CL_OUT_OF_HOST_MEMORY;
  return {no_memory ? Device_error::Cause::no_memory : Device_error::Cause::other,
          fmt::format("clVSIP: {} failed with OpenCL error {}{}", call, code,
                      no_memory ? " (out of memory or resources)" : "")};
}

} // namespace vsip::impl::opencl
