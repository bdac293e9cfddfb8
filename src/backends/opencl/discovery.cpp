#include "backends/opencl/discovery.hpp"

#include "backends/opencl/context.hpp"
#include "support/trace.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace vsip::impl::opencl
{
namespace
{

bool shares_memory(cl::Device const& device)
{
  // A later OpenCL than 1.2 may drop the query.
  cl_bool is_unified = CL_FALSE;
  clGetDeviceInfo(device(), CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof is_unified, &is_unified, nullptr);
  return is_unified && settings().limits.shared_memory != 0;
}

clvsip::Device_info describe(cl::Device const& device, std::size_t index)
{
  using clvsip::Device_type;
  auto const& caps = settings().limits;
  auto const type = device.getInfo<CL_DEVICE_TYPE>();
  return {
      .index = index,
      .name = boost::trim_copy(device.getInfo<CL_DEVICE_NAME>(), std::locale::classic()),
      .platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
      .driver = device.getInfo<CL_DRIVER_VERSION>(),
      .type = type & CL_DEVICE_TYPE_GPU   ? Device_type::gpu
              : type & CL_DEVICE_TYPE_CPU ? Device_type::cpu
                                          : Device_type::other,
      .memory_bytes =
          std::min<std::uint64_t>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(), caps.memory),
      .has_double = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0 && caps.fp64 != 0,
      .shares_memory = shares_memory(device),
      .argument_bytes = std::min(device.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>(), caps.arguments)};
}

/// One of OpenCL 1.1 or before lacks calls that we make, and the loader would jump to null.
bool is_fit(cl::Device const& device)
{
  auto const version = device.getInfo<CL_DEVICE_VERSION>();
  return !version.starts_with("OpenCL 1.0") && !version.starts_with("OpenCL 1.1") &&
         device.getInfo<CL_DEVICE_AVAILABLE>() && device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>();
}

struct Inventory
{
  std::vector<cl::Device> devices;
  std::vector<clvsip::Device_info> infos;
};

/// A missing or broken driver hides only its own devices.
void unless_broken(auto const& action)
{
  try
  {
    action();
  }
  catch (cl::Error const& error)
  {
    trace([&] { return fmt::format("pass over a driver: {} gave {}", error.what(), error.err()); });
  }
}

Inventory take_inventory()
{
  std::vector<cl::Platform> platforms;
  unless_broken([&] { cl::Platform::get(&platforms); });
  Inventory found;
  for (auto const& platform : platforms)
    unless_broken([&] {
      std::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      for (auto& device : devices)
        if (is_fit(device))
        {
          found.infos.push_back(describe(device, found.infos.size()));
          found.devices.push_back(std::move(device));
        }
    });
  return found;
}

Inventory const& inventory()
{
  // Taken once, because some drivers crash if threads ask at the same time. Never destroyed, and
  // still there for a child of fork(), which may not ask the driver.
  static auto const& only = *new Inventory(take_inventory());
  return only;
}

} // namespace

std::vector<clvsip::Device_info> list_devices() { return inventory().infos; }

std::unique_ptr<Device> open_device(std::size_t index)
{
  return translating_errors([&] {
    auto const& device = inventory().devices.at(index);
    return std::make_unique<Context>(cl::Context(device), device, inventory().infos.at(index));
  });
}

std::unique_ptr<Device> open_device(void* context, void* device)
{
  return translating_errors([&] {
    cl::Device const handle(static_cast<cl_device_id>(device), true);
    auto const& devices = inventory().devices;
    auto const index = std::ranges::find(devices, handle) - devices.begin();
    return std::make_unique<Context>(cl::Context(static_cast<cl_context>(context), true), handle,
                                     describe(handle, static_cast<std::size_t>(index)));
  });
}

} // namespace vsip::impl::opencl
