// clvsip._core: the library's type-erased side. The package gives it NumPy's names and meanings.

#include "view.hpp"

#include <clvsip/control.hpp>
#include <clvsip/version.hpp>

namespace clvsip::python
{
namespace
{

void bind_stats(nb::module_& module)
{
  nb::class_<Stats>(module, "Stats", "Running totals over all threads.")
      .def_ro("kernel_launches", &Stats::kernel_launches)
      .def_ro("program_builds", &Stats::program_builds)
      .def_ro("device_allocations", &Stats::device_allocations)
      .def_ro("bytes_to_device", &Stats::bytes_to_device)
      .def_ro("bytes_to_host", &Stats::bytes_to_host)
      .def_ro("fallbacks", &Stats::fallbacks)
      .def_ro("plans", &Stats::plans)
      .def("__repr__", [](Stats const& all) {
        return fmt::format("Stats(kernel_launches={}, program_builds={}, device_allocations={}, "
                           "bytes_to_device={}, bytes_to_host={}, fallbacks={}, plans={})",
                           all.kernel_launches, all.program_builds, all.device_allocations,
                           all.bytes_to_device, all.bytes_to_host, all.fallbacks, all.plans);
      });
  module.def("stats", &stats,
             "What has run so far. Pending statements count once they are launched.");
}

void bind_devices(nb::module_& module)
{
  nb::class_<Device_info>(module, "Device", "An OpenCL device.")
      .def_ro("index", &Device_info::index)
      .def_ro("name", &Device_info::name)
      .def_ro("platform", &Device_info::platform)
      .def_ro("driver", &Device_info::driver)
      .def_ro("memory_bytes", &Device_info::memory_bytes)
      .def_ro("has_double", &Device_info::has_double)
      .def_ro("shares_memory", &Device_info::shares_memory)
      .def("__repr__", [](Device_info const& device) {
        return fmt::format("<Device {}: {}>", device.index, device.name);
      });
  module.def("devices", &devices, "Every OpenCL device.", Without_gil());
  module.def("chosen_device", &chosen_device,
             "Where this thread's large work runs, or None for the CPU backend.", Without_gil());
}

/// It ends at a call, because Python does not say when, or in which thread, it destroys an object.
struct Backend_scope
{
  explicit Backend_scope(Backend backend) : scope(backend) {}

  std::optional<Scoped_backend> scope;
};

void bind_control(nb::module_& module)
{
  using namespace nb::literals;
  module.def("flush", &flush, "Launch this thread's pending statements, without waiting.",
             Without_gil());
  module.def("sync", &clvsip::sync, "Launch this thread's pending statements, and wait for them.",
             Without_gil());
  nb::enum_<Backend>(module, "Backend")
      .value("auto", Backend::automatic)
      .value("cpu", Backend::cpu)
      .value("opencl", Backend::opencl);
  nb::class_<Backend_scope>(module, "BackendScope")
      .def(nb::init<Backend>(), "backend"_a, Without_gil())
      .def("end", [](Backend_scope& self) { self.scope.reset(); }, Without_gil());
}

} // namespace
} // namespace clvsip::python

NB_MODULE(_core, module) // NOLINT(performance-unnecessary-value-param)
{
  using namespace clvsip::python;
  // A daemon thread still holds its arrays at exit.
  nanobind::set_leak_warnings(false);
  module.attr("version") =
      fmt::format("{}.{}.{}", CLVSIP_VERSION_MAJOR, CLVSIP_VERSION_MINOR, CLVSIP_VERSION_PATCH);
  bind_stats(module);
  bind_devices(module);
  bind_control(module);
  bind_views(module);
  bind_exchange(module);
  bind_cuda(module);
  bind_terms(module);
  bind_arrays(module);
  bind_linalg(module);
  bind_signal(module);
  bind_radar(module);
  bind_files(module);
}
