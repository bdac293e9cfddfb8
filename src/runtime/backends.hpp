// The one place where the runtime meets its backends.
#pragma once

#include "core/device.hpp"

#include <clvsip/control.hpp>

namespace vsip::impl
{

enum class Side : std::uint8_t { host, device };

/// Runs an arranged task whose storages are current on the host.
void run_on_host(Task const&);

std::vector<clvsip::Device_info> list_devices();

/// The device for a backend choice, without starting it. `automatic` takes a GPU or what
/// CLVSIP_DEVICE names; `opencl` takes any device, and throws std::runtime_error if there is none.
std::optional<clvsip::Device_info> const& device_for(clvsip::Backend);

/// Starts the device on first use. Throws Device_error if it cannot be used.
Device& device();

/// False in a child of fork(), where the parent's OpenCL objects would hang.
bool device_is_usable();

} // namespace vsip::impl
