#include "backends/opencl/buffer_pool.hpp"

#include "backends/opencl/fence.hpp"
#include "backends/opencl/loss.hpp"
#include "support/aligned_buffer.hpp"
#include "support/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace vsip::impl::opencl
{
namespace
{

/// Eight sizes to the octave: near sizes share buffers, and waste at most an eighth.
std::size_t size_class(std::size_t bytes)
{
  auto const step = std::max<std::size_t>(256, std::bit_floor(bytes) / 8);
  return std::max(step, (bytes + step - 1) / step * step);
}

} // namespace

Held_buffer::~Held_buffer()
{
  if (lender_)
    lender_->give_back(std::move(buffer_), borrower_);
  else
    Delete_with_driver()(buffer_.release());
}

std::shared_ptr<Fence> Held_buffer::fence()
{
  try
  {
    return driver_is_usable() ? fence_of(buffer_->ends()) : nullptr;
  }
  catch (cl::Error const&)
  {
    // The caller may be about to give the memory back to the user, and cannot try again.
    check_wait("clFinish", Stream::finish_all());
    return nullptr;
  }
}

std::shared_ptr<void> Held_buffer::take_shared_memory()
{
  lender_ = nullptr;
  return buffer_->host_owner();
}

Buffer_pool::Buffer_pool(cl::Context context, Limits limits, bool shares_memory)
  : context_(std::move(context)), limits_(limits), shares_memory_(shares_memory),
    budget_(limits.total_bytes)
{}

void Buffer_pool::require_fit(std::size_t bytes) const
{
  if (bytes > limits_.buffer_bytes)
    throw Device_error(Device_error::Cause::too_large,
                       fmt::format("clVSIP: a block of {} bytes exceeds the device's largest "
                                   "buffer, of {} bytes",
                                   bytes, limits_.buffer_bytes));
}

Memory_budget::Charge Buffer_pool::charge(std::size_t bytes)
{
  require_fit(bytes);
  if (auto charge = budget_.charge(bytes))
    return charge;
  trim();
  if (auto charge = budget_.charge(bytes))
    return charge;
  throw Device_error(
      Device_error::Cause::no_memory,
      fmt::format("clVSIP: the device's memory, of {} bytes, has no room for {} more",
                  limits_.total_bytes, bytes));
}

std::unique_ptr<Buffer> Buffer_pool::create(std::size_t capacity)
{
  auto room = charge(capacity);
  if (!shares_memory_)
    return std::make_unique<Buffer>(cl::Buffer(context_, CL_MEM_READ_WRITE, capacity), capacity,
                                    std::move(room));
  auto const memory = shared_aligned_memory(capacity);
  return Buffer::on_host_memory(context_, {memory.get(), capacity}, memory, std::move(room));
}

std::unique_ptr<Held_buffer> Buffer_pool::borrow(std::size_t bytes, Stream const& stream)
{
  require_fit(bytes);
  auto const capacity = std::min(size_class(bytes), limits_.buffer_bytes);

  std::unique_ptr<Buffer> buffer;
  bool holds_too_much = false;
  {
    std::scoped_lock const lock(mutex_);
    if (auto& idle = idle_[{&stream, capacity}]; !idle.empty())
    {
      buffer = std::move(idle.back());
      idle.pop_back();
      idle_bytes_ -= capacity;
    }
    holds_too_much = idle_bytes_ > limits_.idle_bytes;
  }
  if (!buffer)
  {
    if (holds_too_much)
    {
      std::scoped_lock const lock(trimming_);
      take_idle();
    }
    buffer = create(capacity);
    ++counters.device_allocations;
  }
  return std::make_unique<Held_buffer>(std::move(buffer), this, &stream);
}

void Buffer_pool::give_back(std::unique_ptr<Buffer> buffer, Stream const* stream) noexcept
{
  std::scoped_lock const lock(mutex_);
  idle_bytes_ += buffer->capacity();
  idle_[{stream, buffer->capacity()}].push_back(std::move(buffer));
}

/// The driver is called when the result goes, outside the lock.
Buffer_pool::Idle Buffer_pool::take_idle()
{
  std::scoped_lock const lock(mutex_);
  idle_bytes_ = 0;
  return std::exchange(idle_, {});
}

void Buffer_pool::trim()
{
  std::scoped_lock const lock(trimming_);
  for (auto const& [kind, buffers] : take_idle())
    for (auto const& buffer : buffers)
      if (auto const end = fence_of(buffer->ends()))
        end->wait();
}

} // namespace vsip::impl::opencl
