// The runtime meets its backends only through this. backends.cpp and interop.cpp implement it.
#pragma once

#include "backends/device.hpp"
#include "schedule/placement.hpp"

#include <clvsip/control.hpp>

#include <functional>

namespace vsip::impl
{

/// Runs a canonical task whose storages are current on the host.
void run_on_host(Task const&);

std::vector<clvsip::Device_info> list_devices();

using Device_choice = std::optional<clvsip::Device_info>;

/// The device for a backend choice, without starting it. `automatic` takes a GPU, the application's
/// device or what CLVSIP_DEVICE names; `opencl` takes any device, and throws std::runtime_error if
/// there is none.
Device_choice const& device_for(clvsip::Backend);

/// Starts the device on first use. Throws Device_error if it cannot be used.
Device& device();
bool device_is_started();
/// Starts the application's device instead, unless one has been started.
void offer_device(std::function<std::unique_ptr<Device>()> const& open);
/// The application's buffer, for that many bytes. Throws std::invalid_argument if it will not do.
std::unique_ptr<Device_memory> wrap_buffer(User_buffer, std::size_t bytes);

/// False once the device is lost, and in a child of fork(), where the parent's OpenCL objects would
/// hang.
bool device_is_usable();

} // namespace vsip::impl
