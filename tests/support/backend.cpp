#include "support/backend.hpp"

#include "support/catch.hpp"
#include "support/trace.hpp"

#if __has_include(<catch2/interfaces/catch_interfaces_capture.hpp>)
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <catch2/internal/catch_test_failure_exception.hpp>
#endif

#include <cstdint>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>
#include <string_view>

std::ostream& clvsip::operator<<(std::ostream& out, Backend backend)
{
  return out << (backend == Backend::cpu ? "cpu" : backend == Backend::opencl ? "opencl" : "auto");
}

namespace test
{
namespace
{

/// An instance of a templated test for float, which has no cause to need double. An Iir has.
bool is_float_test()
{
  auto const name = Catch::getResultCapture().getCurrentTestName();
  return (name.ends_with(" - float") || name.ends_with(" - Cfloat")) && !name.starts_with("Iir ");
}

/// A task that is beyond a small device, for its precision or for the size of a block, counts as
/// the launch that it would be on a large one. Any other fallback remains one.
clvsip::Stats settled_stats()
{
  using vsip::impl::counters;
  clvsip::sync();
  bool const has_memory_cap = vsip::impl::settings().limits.memory != SIZE_MAX;
  auto const excused = (is_float_test() ? 0 : counters.fallbacks_for_double.load()) +
                       (has_memory_cap ? counters.fallbacks_for_size.load() : 0);
  auto stats = clvsip::stats();
  stats.fallbacks -= excused;
  stats.kernel_launches += excused;
  return stats;
}

Backend available(Backend backend)
{
  if (backend == Backend::opencl)
    need_device();
  return backend;
}

} // namespace

bool has_device()
{
  char const* const setting = std::getenv("CLVSIP_TEST_DEVICE");
  return !setting || std::string_view(setting) != "none";
}

void need_device()
{
  if (has_device())
    return;
  std::cout << "NEEDS A DEVICE: " << Catch::getResultCapture().getCurrentTestName() << '\n';
  // Catch2 2 has no SKIP. This ends the run as a failed REQUIRE does, but records no failure.
  throw Catch::TestFailureException();
}

std::vector<Backend> backends()
{
  if (has_device())
    return {Backend::cpu, Backend::opencl};
  return {Backend::cpu};
}

Meter::Meter() : start_(settled_stats()) {}

clvsip::Stats Meter::read() const
{
  auto const now = settled_stats();
  return {now.kernel_launches - start_.kernel_launches,
          now.program_builds - start_.program_builds,
          now.device_allocations - start_.device_allocations,
          now.bytes_to_device - start_.bytes_to_device,
          now.bytes_to_host - start_.bytes_to_host,
          now.fallbacks - start_.fallbacks,
          now.plans - start_.plans};
}

std::uint64_t copied(std::uint64_t bytes)
{
  auto const device = clvsip::chosen_device();
  return device && !device->shares_memory ? bytes : 0;
}

Forced_backend::Forced_backend(Backend backend) : backend_(available(backend)), scope_(backend) {}

Forced_backend::~Forced_backend()
{
  if (std::uncaught_exceptions() != 0)
    return;
  auto const work = meter_.read();
  CHECK((work.fallbacks != 0) == expects_fallbacks_);
  if (!expects_fallbacks_)
    CHECK((work.kernel_launches != 0) == (backend_ == Backend::opencl));
}

} // namespace test
