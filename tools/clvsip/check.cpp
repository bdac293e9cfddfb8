// clvsip check

#include "commands.hpp"
#include "console.hpp"
#include "measure/machine.hpp"

#include <fmt/format.h>

namespace tool
{

void run_check()
{
  using enum clvsip::Kernel_check::Outcome;
  clvsip::Scoped_backend const on_device(clvsip::Backend::opencl);
  measure::Machine const machine;
  print(fmt::format("{}\nPlatform: {}\n{}\n\n", machine.device_text(),
                    machine.device.value().platform, machine.host_text()));

  int faults = 0;
  clvsip::check_kernels([&](clvsip::Kernel_check const& check) {
    faults += check.outcome == wrong;
    print(fmt::format("{:<16}{}{}\n", check.family,
                      check.outcome == right   ? "right"
                      : check.outcome == wrong ? "WRONG: "
                                               : "not run: ",
                      check.cause));
  });
  if (faults != 0)
    throw std::runtime_error(
        fmt::format("the driver gets {} of the families of kernels wrong, so the "
                    "CPU will do that work. Please send us this report",
                    faults));
  print("\nNo family of kernels is wrong.\n");
}

} // namespace tool
