// A command may fail after the driver has accepted it. The driver says so later, perhaps only once,
// and not which command it was; OpenCL then promises nothing of the context. So such a report ends
// all trust in the device: it is *lost*.
#pragma once

#include <cstdint>

namespace vsip::impl::opencl
{

bool device_is_lost();
/// Throws the Device_error of the loss, if there has been one.
void require_device();

/// Records the loss, lets every command that still runs come to its end, and throws. The caller
/// must hold no stream's lock.
[[noreturn]] void lose_device(char const* call, std::int32_t status);

/// For the status of a call that sends earlier commands to the device.
inline void check_flush(std::int32_t status)
{
  if (status != 0)
    lose_device("clFlush", status);
}

/// For that of a call that waits for them. When it returns, their results can be trusted.
inline void check_wait(char const* call, std::int32_t status)
{
  if (status != 0)
    lose_device(call, status);
  require_device();
}

} // namespace vsip::impl::opencl
