// <clvsip/cuda.hpp>

#include "runtime/cuda_interop.hpp"

#include "backends/cuda/cuda_memory.hpp"
#include "runtime/memory/tracked_storage.hpp"

#include <clvsip/cuda.hpp>

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

constinit std::atomic<cuda::Allocation_pool*> started_pool = nullptr;

cuda::Allocation_pool& cuda_pool()
{
  cuda::driver(); // its absence is the likeliest cause, and needs no device to be started
  auto& context = static_cast<opencl::Context&>(device());
  return *once([&] {
    return started_pool =
               opencl::translating_errors([&] { return new cuda::Allocation_pool(context); });
  });
}

[[noreturn]] void refuse_cuda_memory(std::string const& cause)
{
  throw std::invalid_argument(fmt::format("clvsip::cuda::user_buffer: {}.", cause));
}

void require_cuda_pointer(void const* pointer)
{
  constexpr int memory_type = 2;
  cuda::Link::Scope const scope(cuda_pool().link());
  unsigned type = 0;
  if (cuda::driver().pointer_attribute.attempt(&type, memory_type, pointer) != 0)
    refuse_cuda_memory("the pointer is null, or not to memory that CUDA knows");
}

} // namespace

std::shared_ptr<cuda::Allocation> allocate_for_cuda(length_type count, std::size_t element_size)
try
{
  auto& pool = cuda_pool();
  if (count > device().largest_buffer() / element_size)
    throw std::bad_alloc();
  std::shared_ptr<cuda::Allocation> allocation;
  making_room([&] { allocation = pool.borrow(count * element_size); });
  return allocation;
}
catch (Device_error const& error)
{
  if (error.cause() == Device_error::Cause::no_memory)
    throw std::bad_alloc();
  throw;
}

void free_idle_cuda_memory()
{
  if (auto* const pool = started_pool.load())
    pool->free_idle_beyond(0);
}

void* address_of(cuda::Allocation const& allocation) { return allocation.address(); }

std::unique_ptr<Device_memory> wrap_cuda_memory(User_buffer buffer, std::size_t bytes)
{
  if (buffer.kind == User_buffer::Kind::cuda_pointer)
  {
    if (bytes != 0)
      require_cuda_pointer(buffer.handle);
    return std::make_unique<cuda::Cuda_memory>(
        allocate_for_cuda(bytes, 1), buffer.stream,
        std::span(static_cast<std::byte*>(buffer.handle), bytes));
  }
  if (!buffer.handle || buffer.bytes < bytes)
    refuse_cuda_memory(
        fmt::format("the buffer has {} bytes, but the block needs {}", buffer.bytes, bytes));
  return std::make_unique<cuda::Cuda_memory>(
      static_cast<cuda::Allocation*>(buffer.handle)->shared_from_this(), buffer.stream);
}

void copy_from_cuda(Storage& storage, void const* pointer, void* stream)
{
  auto memory = wrap_buffer({User_buffer::Kind::cuda_pointer, const_cast<void*>(pointer), stream},
                            storage.bytes());
  memory->admit(true);
  Tracked_storage::of(storage).adopt(std::move(memory));
}

} // namespace vsip::impl

int clvsip::cuda::device() { return vsip::impl::cuda_pool().link().device(); }
