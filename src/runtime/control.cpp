// <clvsip/control.hpp>

#include "runtime/thread_state.hpp"
#include "runtime/tuning.hpp"
#include "support/thread_pool.hpp"
#include "support/trace.hpp"

#include <clvsip/control.hpp>

namespace clvsip
{

using vsip::impl::counters;
using vsip::impl::this_thread;

void flush() { this_thread().launch_all(); }
void sync() { this_thread().finish(); }

Backend backend() { return this_thread().backend(); }

Scoped_backend::Scoped_backend(Backend choice) : previous_(backend())
{
  if (choice == Backend::opencl)
    vsip::impl::device_for(choice);
  this_thread().set_backend(choice);
}

Scoped_backend::~Scoped_backend() { this_thread().set_backend(previous_); }

Stats stats()
{
  return {.kernel_launches = counters.kernel_launches,
          .program_builds = counters.program_builds,
          .device_allocations = counters.device_allocations,
          .bytes_to_device = counters.bytes_to_device,
          .bytes_to_host = counters.bytes_to_host,
          .fallbacks = counters.fallbacks,
          .plans = counters.plans};
}

std::vector<Device_info> devices() { return vsip::impl::list_devices(); }
std::optional<Device_info> chosen_device() { return vsip::impl::device_for(backend()); }

void check_kernels(std::function<void(Kernel_check const&)> const& report)
{
  vsip::impl::Fork_guard const guard;
  for (auto const& family : vsip::impl::kernel_families())
    report(vsip::impl::device().check(family));
}

int cpu_threads() { return vsip::impl::max_threads(); }

Tuning_status tuning_status()
{
  return vsip::impl::tuning_for(vsip::impl::device_for(Backend::opencl).value()).status;
}

} // namespace clvsip
