// clvsip devices

#include "commands.hpp"
#include "console.hpp"

#include <clvsip/control.hpp>

#include <fmt/format.h>

namespace tool
{
namespace
{

char const* name_of(clvsip::Device_type type)
{
  using enum clvsip::Device_type;
  return type == gpu ? "GPU" : type == cpu ? "CPU" : "other";
}

char const* verdict(bool has_devices, bool has_chosen)
{
  using enum clvsip::Backend;
  auto const backend = clvsip::backend();
  if (!has_devices)
    return "There is no OpenCL platform with a device, so all work runs on the CPU backend.";
  if (backend == cpu)
    return "CLVSIP_BACKEND is cpu, so all work runs on the CPU backend.";
  if (backend == opencl)
    return "CLVSIP_BACKEND is opencl, so all work runs on the device marked *.";
  if (has_chosen)
    return "Large work runs on the device marked *, and small work on the CPU backend.";
  return "CLVSIP_BACKEND is auto and there is no GPU, so all work runs on the CPU backend.\n"
         "Set CLVSIP_BACKEND=opencl to use a device above.";
}

} // namespace

std::string tuning_text()
{
  auto const status = clvsip::tuning_status();
  if (status.in_use)
    return fmt::format("Placement goes by {}.\n", status.file);
  if (status.problem.empty())
    return "Placement goes by default speeds; `clvsip tune` measures this machine's.\n";
  return fmt::format("Placement goes by default speeds, and ignores {}: {}.\n", status.file,
                     status.problem);
}

void list_devices()
{
  auto const devices = clvsip::devices();
  auto const chosen = clvsip::chosen_device();
  for (auto const& device : devices)
    print(fmt::format(
        "{} {}  {}\n     {}, {:.1f} GiB{}, {}; {}, driver {}\n",
        chosen && chosen->index == device.index ? '*' : ' ', device.index, device.name,
        name_of(device.type), static_cast<double>(device.memory_bytes) / (1 << 30),
        device.shares_memory ? " shared with the host" : "",
        device.has_double ? "float and double" : "float only", device.platform, device.driver));
  print(fmt::format("{}\n", verdict(!devices.empty(), chosen.has_value())));
  if (chosen && clvsip::backend() == clvsip::Backend::automatic)
    print(tuning_text());
}

} // namespace tool
