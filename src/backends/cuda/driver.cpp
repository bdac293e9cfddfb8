#include "backends/cuda/driver.hpp"

#include "backends/device.hpp"
#include "support/fork_guard.hpp"

#include <fmt/format.h>

#include <dlfcn.h>

namespace vsip::impl::cuda
{

void lack(std::string const& what)
{
  throw std::runtime_error(fmt::format("clvsip::cuda: sharing memory with CUDA needs {}.", what));
}

void* driver_symbol(char const* name)
{
  auto* const library = once([] {
    auto* const handle = dlopen("libcuda.so.1", RTLD_NOW);
    if (!handle)
      lack(fmt::format("NVIDIA's driver ({})", dlerror()));
    return handle;
  });
  auto* const address = dlsym(library, name);
  if (!address)
    lack(fmt::format("a newer NVIDIA driver, which has {}", name));
  return address;
}

void throw_for_status(char const* call, int status)
{
  constexpr int out_of_memory = 2;
  char const* name = nullptr;
  Call<int, char const**>("cuGetErrorName").attempt(status, &name);
  throw Device_error(
      status == out_of_memory ? Device_error::Cause::no_memory : Device_error::Cause::other,
      fmt::format("clvsip::cuda: {} failed with {} ({}).", call, name ? name : "an error", status));
}

Driver const& driver()
{
  return once([] {
    Driver const loaded;
    loaded.init(0);
    return loaded;
  });
}

} // namespace vsip::impl::cuda
