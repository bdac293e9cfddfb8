// <clvsip/opencl.hpp>

#include "backends/opencl/discovery.hpp"
#include "backends/opencl/queue.hpp"
#include "ir/types.hpp"
#include "runtime/cuda_interop.hpp"
#include "runtime/thread_state.hpp"
#include "support/trace.hpp"

#include <clvsip/opencl.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace vsip::impl
{
namespace
{

using opencl::translating_errors;

opencl::Context& open_context() { return static_cast<opencl::Context&>(device()); }
opencl::Stream& own_stream() { return static_cast<opencl::Queue&>(this_thread().queue()).stream(); }

[[noreturn]] void refuse(char const* call, std::string const& cause)
{
  throw std::invalid_argument(fmt::format("clvsip::opencl::{}: {}.", call, cause));
}

template <typename Wrapper, typename Handle>
Wrapper retained(char const* call, char const* what, Handle handle)
{
  if (!handle)
    refuse(call, fmt::format("the {} is null", what));
  return Wrapper(handle, true);
}

void adopt(char const* call, cl::Context const& context, cl::Device const& chosen)
{
  if (auto const members = context.getInfo<CL_CONTEXT_DEVICES>();
      std::ranges::find(members, chosen) == members.end())
    refuse(call, "the device is not one of the context's");
  offer_device([&] { return opencl::open_device(context(), chosen()); });
  if (open_context().handle() != context || open_context().device() != chosen)
    throw std::logic_error(fmt::format("clvsip::opencl::{}: clVSIP already works in another "
                                       "context or on another device. Call this before its first "
                                       "work on a device.",
                                       call));
}

cl_command_queue enter_queue(cl_command_queue handle)
{
  constexpr char const* call = "Scoped_queue";
  auto const queue = retained<cl::CommandQueue>(call, "queue", handle);
  if (queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    refuse(call, "the queue is out of order, but must be in order");
  adopt(call, queue.getInfo<CL_QUEUE_CONTEXT>(), queue.getInfo<CL_QUEUE_DEVICE>());
  this_thread().launch_all();
  return std::exchange(own_stream().continue_in(queue)(), nullptr);
}

std::unique_ptr<Device_memory> wrap(cl_mem handle, std::size_t bytes)
{
  constexpr char const* call = "user_buffer";
  auto buffer = retained<cl::Buffer>(call, "buffer", handle);
  auto const size = buffer.getInfo<CL_MEM_SIZE>();
  if (buffer.getInfo<CL_MEM_TYPE>() != CL_MEM_OBJECT_BUFFER)
    refuse(call, "the memory object is not a buffer");
  if (size < bytes)
    refuse(call, fmt::format("the buffer has {} bytes, but the block needs {}", size, bytes));
  if (buffer.getInfo<CL_MEM_FLAGS>() &
      (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY |
       CL_MEM_HOST_WRITE_ONLY))
    refuse(call, "the buffer's flags must let kernels and the host both read and write it");
  if (buffer.getInfo<CL_MEM_CONTEXT>() != open_context().handle())
    refuse(call, "the buffer is in another context than clVSIP's. Call use_context() first");
  return std::make_unique<opencl::Held_buffer>(
      std::make_unique<opencl::Buffer>(std::move(buffer), size));
}

} // namespace

std::unique_ptr<Device_memory> wrap_buffer(User_buffer buffer, std::size_t bytes)
{
  return translating_errors([&] {
    return buffer.kind == User_buffer::Kind::opencl
               ? wrap(static_cast<cl_mem>(buffer.handle), bytes)
               : wrap_cuda_memory(buffer, bytes);
  });
}

cl_mem lend(Region const& region, bool reads, bool writes)
{
  Fork_guard const guard;
  auto& storage = Tracked_storage::of(*region.operand.storage);
  if (storage.is_pinned_on_host())
    throw std::logic_error("clvsip::opencl::Borrowed_buffer: a writable dda::Data is open on the "
                           "block, and keeps it on the host. Close that first.");
  if (storage.state() & Storage::released)
    storage.require_usable();
  bound_residency(storage);
  flush_before(storage, writes ? Use::write : Use::read);
  Footprint const part(region, size_of(region.operand.type));
  Role const role{&storage, reads ? part : Footprint(), writes ? part : Footprint()};
  storage.pin_on_device();
  try
  {
    making_room(
        [&] { storage.make_ready(Side::device, role, "the application borrows its buffer"); });
    this_thread().queue().meet_application(*storage.device_memory, writes);
  }
  catch (...)
  {
    storage.unpin_on_device();
    throw;
  }
  if (writes)
  {
    storage.mark_run(Side::device, role, false);
    storage.begin_external_write();
  }
  return opencl::buffer_of(storage).handle()();
}

void take_back(Region const& region, bool writes) noexcept
{
  auto& storage = Tracked_storage::of(*region.operand.storage);
  without_throwing("a borrowed buffer", [&] {
    if (writes)
      storage.end_external_write();
    if (!storage.device_memory)
      return;
    this_thread().queue().meet_application(*storage.device_memory, writes);
    // Marked again, because another thread may have downloaded it too early.
    auto const written = writes ? Footprint(region, size_of(region.operand.type)) : Footprint();
    if (writes)
      storage.mark_run(Side::device, {&storage, {}, written}, false);
    storage.return_to_host(written);
  });
  storage.unpin_on_device();
}

} // namespace vsip::impl

namespace clvsip::opencl
{

namespace impl = vsip::impl;

void use_context(cl_context context, cl_device_id device)
{
  constexpr char const* call = "use_context";
  impl::translating_errors([&] {
    impl::adopt(call, impl::retained<cl::Context>(call, "context", context),
                impl::retained<cl::Device>(call, "device", device));
  });
}

cl_context context() { return impl::open_context().handle()(); }
cl_device_id device() { return impl::open_context().device()(); }
cl_command_queue queue() { return impl::own_stream().handle()(); }

Scoped_queue::Scoped_queue(cl_command_queue queue)
  : previous_(impl::translating_errors([&] { return impl::enter_queue(queue); }))
{}

Scoped_queue::~Scoped_queue()
{
  if (!impl::opencl::driver_is_usable())
    return;
  impl::without_throwing("a queue's statements", [] { impl::this_thread().launch_all(); });
  impl::without_throwing("a queue's scope",
                         [&] { impl::own_stream().continue_in(cl::CommandQueue(previous_)); });
}

} // namespace clvsip::opencl
