#include "backends/opencl/pinned_memory.hpp"

namespace vsip::impl::opencl
{
namespace
{

/// OpenCL has no call for pinning. Drivers do it for a buffer that they allocate on the host, and
/// know its mapping when they see it in a transfer.
class Mapping
{
public:
  Mapping(cl::Context const& context, cl::Device const& device, std::size_t bytes)
    : queue_(context, device), buffer_(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes),
      address_(queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes))
  {}

  ~Mapping()
  {
    if (clEnqueueUnmapMemObject(queue_(), buffer_(), address_, 0, nullptr, nullptr) == CL_SUCCESS)
      clFinish(queue_());
  }

  Mapping(Mapping const&) = delete;
  Mapping& operator=(Mapping const&) = delete;

  std::byte* data() const { return static_cast<std::byte*>(address_); }

private:
  /// Its own, so that it waits for no other work and any thread may free it.
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  void* address_;
};

} // namespace

std::shared_ptr<std::byte> pinned_memory(cl::Context const& context, cl::Device const& device,
                                         std::size_t bytes)
{
  std::shared_ptr<Mapping> const mapping(new Mapping(context, device, bytes), Delete_with_driver());
  return {mapping, mapping->data()};
}

} // namespace vsip::impl::opencl
