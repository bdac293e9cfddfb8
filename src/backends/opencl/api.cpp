#include "backends/opencl/api.hpp"

#include "support/fork_guard.hpp"

#include <fmt/format.h>

namespace vsip::impl::opencl
{
namespace
{

constinit std::atomic<bool> is_usable = true;
constinit std::atomic<bool> is_watched = false;

void give_up_driver() { is_usable = !is_watched; }

Child_handler const leave_parents_driver(give_up_driver);

} // namespace

void watch_driver()
{
  is_watched = true;
  call_before_driver_exits<give_up_driver>();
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
