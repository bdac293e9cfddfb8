// The few calls of CUDA's driver that share memory. The driver is loaded at run time, and its
// interface is declared here, so that neither building nor running clVSIP needs CUDA.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace vsip::impl::cuda
{

/// CUmemLocation, for a device.
struct Location
{
  int type = 1;
  int device = 0;
};

/// CUmemAllocationProp, for memory that a POSIX file descriptor can export.
struct Allocation_properties
{
  int type = 1;
  int handle_type = 1;
  Location location;
  void* windows_attributes = nullptr;
  std::uint64_t flags = 0;
};

/// CUmemAccessDesc, for reading and writing.
struct Mapping_access
{
  Location location;
  int flags = 3;
};

using Uuid = std::array<unsigned char, 16>;

/// One of the driver's functions. A device address is a pointer here, which is passed alike.
template <typename... Arguments>
class Call
{
public:
  explicit Call(char const* name);

  /// Throws Device_error.
  void operator()(Arguments... arguments) const;
  /// Returns 0 for success.
  int attempt(Arguments... arguments) const { return function_(arguments...); }

private:
  char const* name_;
  int (*function_)(Arguments...);
};

struct Driver
{
  using Handle = unsigned long long;
  using Flags = unsigned long long;
  using Size = std::size_t;

  Call<unsigned> init{"cuInit"};
  Call<int*> count_devices{"cuDeviceGetCount"};
  Call<Uuid*, int> uuid_of{"cuDeviceGetUuid_v2"};

  Call<void**, int> retain_primary_context{"cuDevicePrimaryCtxRetain"};
  Call<void*> push_context{"cuCtxPushCurrent_v2"};
  Call<void**> pop_context{"cuCtxPopCurrent_v2"};
  Call<> finish_context{"cuCtxSynchronize"};
  Call<void*> finish_stream{"cuStreamSynchronize"};

  Call<Size*, Allocation_properties const*, int> granularity{"cuMemGetAllocationGranularity"};
  Call<Handle*, Size, Allocation_properties const*, Flags> create{"cuMemCreate"};
  Call<Handle> release{"cuMemRelease"};
  Call<int*, Handle, int, Flags> export_handle{"cuMemExportToShareableHandle"};
  Call<void**, Size, Size, void*, Flags> reserve_addresses{"cuMemAddressReserve"};
  Call<void*, Size> free_addresses{"cuMemAddressFree"};
  Call<void*, Size, Size, Handle, Flags> map{"cuMemMap"};
  Call<void*, Size> unmap{"cuMemUnmap"};
  Call<void*, Size, Mapping_access const*, Size> set_access{"cuMemSetAccess"};

  Call<void*, int, void const*> pointer_attribute{"cuPointerGetAttribute"};
  Call<void*, void const*, Size, void*> start_copy{"cuMemcpyAsync"};
};

/// Throws std::runtime_error if the driver is missing, too old, or finds no GPU.
Driver const& driver();

/// Throws std::runtime_error, which says that sharing memory with CUDA needs that.
[[noreturn]] void lack(std::string const& what);

void* driver_symbol(char const* name);
[[noreturn]] void throw_for_status(char const* call, int status);

template <typename... Arguments>
Call<Arguments...>::Call(char const* name)
  : name_(name), function_(reinterpret_cast<decltype(function_)>(driver_symbol(name)))
{}

template <typename... Arguments>
void Call<Arguments...>::operator()(Arguments... arguments) const
{
  if (auto const status = attempt(arguments...))
    throw_for_status(name_, status);
}

} // namespace vsip::impl::cuda
