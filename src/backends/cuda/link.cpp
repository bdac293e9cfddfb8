#include "backends/cuda/link.hpp"

#include "backends/opencl/loss.hpp"

#include <fmt/format.h>

#include <dlfcn.h>

namespace vsip::impl::cuda
{
namespace
{

constexpr char const* import_extension = "cl_khr_external_memory_opaque_fd";
// Older headers lack these.
constexpr cl_device_info device_uuid = 0x106A;
constexpr cl_ulong opaque_descriptor = 0x2060;

int cuda_number_of(opencl::Context const& context)
{
  if (context.device().getInfo<CL_DEVICE_EXTENSIONS>().find(import_extension) == std::string::npos)
    lack(fmt::format("an NVIDIA GPU whose OpenCL driver has {}, but clVSIP works on {}",
                     import_extension, context.name()));
  Uuid ours{};
  clGetDeviceInfo(context.device()(), device_uuid, ours.size(), ours.data(), nullptr);
  int count = 0;
  driver().count_devices(&count);
  for (int number = 0; number != count; ++number)
  {
    Uuid theirs{};
    driver().uuid_of(&theirs, number);
    if (theirs == ours)
      return number;
  }
  lack(fmt::format("a GPU that both see, but CUDA does not list {}", context.name()));
}

/// A library that linked these would not load beside an OpenCL 1.2 loader.
template <typename Function>
Function opencl_function(cl::Device const& device, char const* name)
{
  using Lookup = decltype(&clGetExtensionFunctionAddressForPlatform);
  auto* address = dlsym(RTLD_DEFAULT, name);
  if (auto const look_up =
          reinterpret_cast<Lookup>(dlsym(RTLD_DEFAULT, "clGetExtensionFunctionAddressForPlatform"));
      !address && look_up)
    address = look_up(cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>())(), name);
  if (!address)
    lack(fmt::format("an OpenCL 3.0 loader and driver, which have {}", name));
  return reinterpret_cast<Function>(address);
}

} // namespace

Link::Link(opencl::Context& context)
  : context_(context), device_(cuda_number_of(context)), queue_(context.handle(), context.device()),
    import_(opencl_function<Import>(context.device(), "clCreateBufferWithProperties")),
    acquire_(opencl_function<Pass>(context.device(), "clEnqueueAcquireExternalMemObjectsKHR")),
    release_(opencl_function<Pass>(context.device(), "clEnqueueReleaseExternalMemObjectsKHR"))
{
  driver().retain_primary_context(&primary_context_, device_);
}

Link::Scope::~Scope()
{
  void* popped = nullptr;
  driver_.pop_context.attempt(&popped);
}

cl::Buffer Link::import(int descriptor, std::size_t bytes) const
{
  std::array<cl_ulong, 3> const properties{opaque_descriptor, static_cast<cl_ulong>(descriptor), 0};
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(
      import_(context_.handle()(), properties.data(), CL_MEM_READ_WRITE, bytes, nullptr, &status));
  if (status != CL_SUCCESS)
  {
    close(descriptor);
    throw opencl::device_error("clCreateBufferWithProperties", status);
  }
  return buffer;
}

void Link::pass(cl::Buffer const& buffer, Owner to) const
{
  if (auto const status =
          (to == Owner::opencl ? acquire_ : release_)(queue_(), 1, &buffer(), 0, nullptr, nullptr))
    throw opencl::device_error("passing a buffer between CUDA and OpenCL", status);
  opencl::check_wait("clFinish", clFinish(queue_()));
}

} // namespace vsip::impl::cuda
