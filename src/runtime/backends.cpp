#include "runtime/backends.hpp"

#include "backends/opencl/discovery.hpp"
#include "core/settings.hpp"
#include "cpu/run.hpp"
#include "runtime/device_choice.hpp"

#include <pthread.h>

namespace vsip::impl
{
namespace
{

constinit std::atomic<bool> forked = false;

void require_unforked()
{
  if (forked)
    throw Device_error(Device_error::Cause::other,
                       "clVSIP: OpenCL cannot be used in a child of fork() once the parent has "
                       "started it. Use the CPU backend there, or fork first.");
}

} // namespace

void run_on_host(Task const& task) { cpu::run(task); }

std::vector<clvsip::Device_info> list_devices()
{
  // Asking for platforms is enough to start some drivers' threads.
  [[maybe_unused]] static int const watching =
      pthread_atfork(nullptr, nullptr, [] { forked = true; });
  return opencl::list_devices();
}

std::optional<clvsip::Device_info> const& device_for(clvsip::Backend backend)
{
  // Neither is ever destroyed: the destructors of the user's static objects may still ask.
  using Choice = std::optional<clvsip::Device_info>;
  static auto const& none = *new Choice;
  if (backend == clvsip::Backend::cpu)
    return none;
  static auto const& chosen = *new Choice(choose_device(list_devices(), settings().device));

  if (backend == clvsip::Backend::opencl && !chosen)
    throw std::runtime_error("clVSIP: the opencl backend was asked for, but there is no OpenCL "
                             "device. Install a driver or PoCL, or set CLVSIP_BACKEND=auto.");
  bool const is_wanted = backend == clvsip::Backend::opencl || !settings().device.empty() ||
                         (chosen && chosen->type == clvsip::Device_type::gpu);
  return is_wanted ? chosen : none;
}

Device& device()
{
  require_unforked();
  // Never destroyed: the driver may be gone before static destructors run.
  static auto& started =
      *opencl::open_device(device_for(clvsip::Backend::opencl).value().index).release();
  return started;
}

bool device_is_usable() { return !forked; }

} // namespace vsip::impl
