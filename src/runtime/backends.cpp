#include "runtime/backends.hpp"

#include "backends/opencl/discovery.hpp"
#include "backends/opencl/loss.hpp"
#include "cpu/run.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/tuning.hpp"
#include "support/fork_guard.hpp"
#include "support/settings.hpp"

namespace vsip::impl
{
namespace
{

constinit std::atomic<bool> forked = false;
constinit std::atomic<bool> started = false;
constinit std::atomic<Device_choice const*> applications_choice = nullptr;

/// Asking for platforms is enough to start some drivers' threads.
constinit std::atomic<bool> has_called_driver = false;
Child_handler const notice_fork([] { forked = has_called_driver.load(); });

void require_unforked()
{
  if (forked)
    throw Device_error(Device_error::Cause::other,
                       "clVSIP: OpenCL cannot be used in a child of fork() once the parent has "
                       "started it. Use the CPU backend there, or fork first.");
}

Device& start_once(std::function<std::unique_ptr<Device>()> const& open)
{
  require_unforked();
  // Never destroyed: the driver may be gone before static destructors run.
  return *once([&] {
    auto opened = open();
    opened->set_launch_shapes(tuning_for(opened->info()).status.launch_shapes);
    started = true;
    return opened;
  });
}

} // namespace

void run_on_host(Task const& task) { cpu::run(task); }

std::vector<clvsip::Device_info> list_devices()
{
  Fork_guard const guard;
  has_called_driver = true;
  return opencl::list_devices();
}

Device_choice const& device_for(clvsip::Backend backend)
{
  auto const& none = once([] { return Device_choice(); });
  if (backend == clvsip::Backend::cpu)
    return none;
  if (auto const* offered = applications_choice.load())
    return *offered;
  auto const& chosen = once([] {
    return choose_device(list_devices(), settings().device,
                         settings().launch.value_or(Launch()).rank_on_node);
  });

  if (backend == clvsip::Backend::opencl && !chosen)
    throw std::runtime_error("clVSIP: the opencl backend was asked for, but there is no OpenCL "
                             "device. Install a driver or PoCL, or set CLVSIP_BACKEND=auto.");
  bool const is_wanted = backend == clvsip::Backend::opencl || !settings().device.empty() ||
                         (chosen && chosen->type == clvsip::Device_type::gpu);
  return is_wanted ? chosen : none;
}

Device& device()
{
  return start_once(
      [] { return opencl::open_device(device_for(clvsip::Backend::opencl).value().index); });
}

void offer_device(std::function<std::unique_ptr<Device>()> const& open)
{
  Fork_guard const guard;
  has_called_driver = true;
  start_once([&] {
    auto opened = open();
    applications_choice = new Device_choice(opened->info());
    return opened;
  });
}

bool device_is_started() { return started && !forked; }

bool device_is_usable() { return !forked && !opencl::device_is_lost(); }

} // namespace vsip::impl
