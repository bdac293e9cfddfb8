// Control over where and when work runs. Programs are right without any of it.
#pragma once

#include <vsip/impl/runtime.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clvsip
{

/// Launches the calling thread's pending statements, without waiting for a device.
void flush();

/// Launches the calling thread's pending statements and waits until they are done.
void sync();

/// Promises that no reference or pointer that `()` gave to an element of the view's block will be
/// used again. Its statements can then wait, fuse and stay on the device.
template <typename View>
void end_references(View const& view)
{
  view.local().impl_term().impl_all_leaves([](auto const& leaf) {
    if constexpr (requires { leaf.impl_storage(); })
      vsip::impl::end_references(leaf.impl_storage());
    return true;
  });
}

/// The values of CLVSIP_BACKEND.
enum class Backend : std::uint8_t { automatic, cpu, opencl };

/// The calling thread's choice.
Backend backend();

/// Overrides CLVSIP_BACKEND for the calling thread while it lives.
class Scoped_backend
{
public:
  /// Throws std::runtime_error for `opencl` if there is no device.
  explicit Scoped_backend(Backend choice);
  ~Scoped_backend();

  Scoped_backend(Scoped_backend const&) = delete;
  Scoped_backend& operator=(Scoped_backend const&) = delete;

private:
  Backend previous_;
};

/// The most threads that the CPU backend shares a statement among.
int cpu_threads();

/// Running totals over all threads. Pending statements count once they are launched.
struct Stats
{
  /// Kernels sent to the OpenCL device.
  std::uint64_t kernel_launches = 0;
  /// Programs compiled from source. One that the memory or disk cache had does not count.
  std::uint64_t program_builds = 0;
  /// Buffers taken from the driver. One that the pool had does not count.
  std::uint64_t device_allocations = 0;
  std::uint64_t bytes_to_device = 0;
  std::uint64_t bytes_to_host = 0;
  /// Tasks meant for the device that ran on the CPU, because the device refused or failed them.
  std::uint64_t fallbacks = 0;
  /// Schedules of statements, and plans of kernels, that were worked out. Repeated work needs none.
  std::uint64_t plans = 0;
};

Stats stats();

enum class Device_type : std::uint8_t { gpu, cpu, other };

struct Device_info
{
  /// What CLVSIP_DEVICE=INDEX counts.
  std::size_t index = 0;
  std::string name;
  std::string platform;
  std::string driver;
  Device_type type = Device_type::other;
  std::uint64_t memory_bytes = 0;
  bool has_double = false;
  /// It works on the host's memory in place, so nothing is copied.
  bool shares_memory = false;
  /// The most that a kernel's arguments may take.
  std::size_t argument_bytes = 0;
};

/// Every OpenCL device. It creates no context.
std::vector<Device_info> devices();

/// The device that the calling thread's large work runs on, or none if that is the CPU backend.
/// Throws std::runtime_error if the settings ask for a device that is not there.
std::optional<Device_info> chosen_device();

/// How the chosen device's driver fares on a small problem with a known answer.
struct Kernel_check
{
  enum class Outcome : std::uint8_t { right, wrong, not_run };

  /// Of kernels, such as "FFT".
  std::string family;
  Outcome outcome = Outcome::not_run;
  /// Empty if it is right.
  std::string cause;
};

/// Checks every family anew, and reports each when it is done. The library does that by itself for
/// a family's first use. Throws std::runtime_error if there is no OpenCL device.
void check_kernels(std::function<void(Kernel_check const&)> const& report);

/// Values such as "map.group_size" that replace the device's defaults.
using Launch_shapes = std::map<std::string, std::int64_t, std::less<>>;

/// The file of `clvsip tune`, for the chosen device.
struct Tuning_status
{
  /// Empty if there is nowhere to keep it.
  std::string file;
  bool in_use = false;
  /// Why it is ignored, if it exists and is.
  std::string problem = {};
  /// Those of CLVSIP_SHAPES, or else of the file.
  Launch_shapes launch_shapes = {};
};

/// Throws std::runtime_error if there is no OpenCL device.
Tuning_status tuning_status();

} // namespace clvsip
