// The OpenCL backend's front door. It includes no OpenCL header.
#pragma once

#include "backends/device.hpp"

#include <clvsip/control.hpp>

namespace vsip::impl::opencl
{

/// Empty if there is no OpenCL platform.
std::vector<clvsip::Device_info> list_devices();

/// Creates a context on the device with that index in the list.
std::unique_ptr<Device> open_device(std::size_t index);
/// Works in the application's cl_context, on its cl_device_id.
std::unique_ptr<Device> open_device(void* context, void* device);

} // namespace vsip::impl::opencl
