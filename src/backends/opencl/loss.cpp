#include "backends/opencl/loss.hpp"

#include "backends/opencl/stream.hpp"
#include "support/trace.hpp"

#include <fmt/format.h>

namespace vsip::impl::opencl
{
namespace
{

/// Never destroyed: static objects may still read their blocks.
constinit std::atomic<Device_error const*> loss = nullptr;

} // namespace

bool device_is_lost() { return loss.load() != nullptr; }

void require_device()
{
  if (auto const* error = loss.load())
    throw Device_error(*error);
}

void lose_device(char const* call, std::int32_t status)
{
  auto const cause = fmt::format("{} gave OpenCL error {}", call, status);
  auto error = std::make_unique<Device_error const>(
      Device_error::Cause::lost,
      fmt::format("clVSIP: the device has failed ({}), and the values that only it had are lost. "
                  "Assign such a block whole to use it again; all work now runs on the CPU.",
                  cause));
  if (Device_error const* none = nullptr; loss.compare_exchange_strong(none, error.get()))
  {
    std::ignore = error.release();
    trace([&] { return "give up the device: " + cause; });
  }
  Stream::finish_all();
  throw Device_error(*loss);
}

} // namespace vsip::impl::opencl
