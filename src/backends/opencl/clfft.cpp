#include "backends/opencl/clfft.hpp"

#include "backends/opencl/quiet_compiler.hpp"
#include "ir/numerics/chirp.hpp"
#include "ir/types.hpp"
#include "support/trace.hpp"

#include <clFFT.h>
#include <fmt/format.h>

#include <dlfcn.h>

#include <limits>
#include <mutex>
#include <stdexcept>

namespace vsip::impl::opencl
{
namespace
{

/// Plans with equal kernels share kernel objects, and baking two plans at once crashes.
std::mutex library_mutex;

/// For each stream.
constexpr std::size_t most_plans = 64;

void check(char const* call, clfftStatus status)
{
  if (status != CLFFT_SUCCESS)
    throw device_error(call, status);
}

/// It is loaded on demand, so that only a program that asks for clFFT needs it.
void* find_symbol(char const* name)
{
  static void* const library = [] {
    for (char const* path : {"libclFFT.so.2", CLVSIP_CLFFT_DIRECTORY "/libclFFT.so"})
      if (void* const handle = dlopen(path, RTLD_NOW))
        return handle;
    throw std::runtime_error(
        fmt::format("clVSIP: CLVSIP_FFT is clfft, but libclFFT.so.2 cannot be loaded. Install it, "
                    "or name its folder in LD_LIBRARY_PATH. {}",
                    dlerror()));
  }();
  if (void* const address = dlsym(library, name))
    return address;
  throw std::runtime_error(fmt::format("clVSIP: the clFFT library has no {}.", name));
}

#define VSIP_IMPL_CLFFT_FUNCTION(name) reinterpret_cast<decltype(&(name))>(find_symbol(#name))
#define VSIP_IMPL_CLFFT(name, ...) check(#name, VSIP_IMPL_CLFFT_FUNCTION(name)(__VA_ARGS__))

void start_library()
{
  [[maybe_unused]] static bool const started = [] {
    clfftSetupData setup;
    clfftInitSetupData(&setup);
    VSIP_IMPL_CLFFT(clfftSetup, &setup);
    return true;
  }();
}

/// Without a teardown, clFFT prints a warning at exit.
void end_library()
{
  std::scoped_lock const lock(library_mutex);
  VSIP_IMPL_CLFFT_FUNCTION(clfftTeardown)();
}

void configure(clfftPlanHandle plan, primitive::Fft const& fft, std::int64_t lines)
{
  auto const length = static_cast<std::size_t>(fft.length);
  VSIP_IMPL_CLFFT(clfftSetPlanPrecision, plan, is_double(fft.type) ? CLFFT_DOUBLE : CLFFT_SINGLE);
  VSIP_IMPL_CLFFT(clfftSetLayout, plan, CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED);
  VSIP_IMPL_CLFFT(clfftSetResultLocation, plan, CLFFT_OUTOFPLACE);
  VSIP_IMPL_CLFFT(clfftSetPlanBatchSize, plan, static_cast<std::size_t>(lines));
  VSIP_IMPL_CLFFT(clfftSetPlanDistance, plan, length, length);
  VSIP_IMPL_CLFFT(clfftSetPlanScale, plan, CLFFT_BACKWARD, 1.F);
}

} // namespace

bool Clfft::supports(primitive::Fft const& fft, std::int64_t lines)
{
  // The limits on the length are those of clFFT's manual. Its kernels index with 32 bits.
  return !has_factor_above(fft.length, 13) && fft.length > 1 &&
         fft.length <= (is_double(fft.type) ? 1 << 22 : 1 << 24) &&
         lines * fft.length <= std::numeric_limits<std::int32_t>::max();
}

Clfft::Plan const& Clfft::plan_for(primitive::Fft const& fft, std::int64_t lines)
{
  std::tuple const key{fft.type, fft.length, lines};
  if (auto const found = plans_.find(key); found != plans_.end())
    return found->second;

  // Baking waits for the queue, and would take an earlier command's failure for its own.
  stream_.finish();
  std::scoped_lock const lock(library_mutex);
  start_library();
  if (plans_.size() == most_plans)
    for (auto& [old_key, old] : std::exchange(plans_, {}))
      VSIP_IMPL_CLFFT(clfftDestroyPlan, &old.handle);
  auto const name = [&] { return fmt::format("a clFFT plan of {} x {}", lines, fft.length); };
  Plan plan{};
  auto const length = static_cast<std::size_t>(fft.length);
  VSIP_IMPL_CLFFT(clfftCreateDefaultPlan, &plan.handle, context_(), CLFFT_1D, &length);
  try
  {
    configure(plan.handle, fft, lines);
    Quiet_compiler const quiet;
    auto* queue = stream_.handle()();
    profile::timed(
        [&] { return profile::Activity{"build", name()}; },
        [&] { VSIP_IMPL_CLFFT(clfftBakePlan, plan.handle, 1, &queue, nullptr, nullptr); });
    VSIP_IMPL_CLFFT(clfftGetTmpBufSize, plan.handle, &plan.scratch_bytes);
  }
  catch (...)
  {
    VSIP_IMPL_CLFFT_FUNCTION(clfftDestroyPlan)(&plan.handle);
    call_before_driver_exits<end_library>();
    throw;
  }
  call_before_driver_exits<end_library>();
  ++counters.program_builds;
  trace([&] { return fmt::format("build {}: first use", name()); });
  return plans_[key] = plan;
}

std::size_t Clfft::prepare(primitive::Fft const& fft, std::int64_t lines)
{
  return plan_for(fft, lines).scratch_bytes;
}

void Clfft::enqueue(primitive::Fft const& fft, std::int64_t lines, cl::Buffer const& input,
                    cl::Buffer const& output, cl::Buffer const& scratch)
{
  auto const& plan = plan_for(fft, lines);
  cl_mem from = input();
  cl_mem to = output();
  auto* queue = stream_.handle()();
  std::scoped_lock const lock(library_mutex);
  VSIP_IMPL_CLFFT(clfftEnqueueTransform, plan.handle,
                  fft.is_inverse() ? CLFFT_BACKWARD : CLFFT_FORWARD, 1, &queue, 0, nullptr, nullptr,
                  &from, &to, plan.scratch_bytes ? scratch() : nullptr);
}

} // namespace vsip::impl::opencl
