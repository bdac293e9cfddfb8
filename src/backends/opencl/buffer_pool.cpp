#include "backends/opencl/buffer_pool.hpp"

#include "core/monitor.hpp"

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

void wait_for(cl::CommandQueue const& earlier, cl::CommandQueue const& later)
{
  std::vector<cl::Event> reached(1);
  earlier.enqueueMarkerWithWaitList(nullptr, reached.data());
  earlier.flush();
  later.enqueueBarrierWithWaitList(&reached);
}

} // namespace

Buffer::Buffer(cl::Context const& context, std::size_t capacity)
  : handle_(context, CL_MEM_READ_WRITE, capacity), capacity_(capacity)
{}

void Buffer::order(cl::CommandQueue const& queue, bool writes)
{
  std::scoped_lock const lock(mutex_);
  if (writer_ != &queue && std::ranges::find(readers_, &queue) == readers_.end())
  {
    if (writer_)
      wait_for(*writer_, queue);
    readers_.push_back(&queue);
  }
  if (!writes)
    return;
  for (auto const* reader : readers_)
    if (reader != &queue)
      wait_for(*reader, queue);
  readers_.clear();
  writer_ = &queue;
}

Pooled_buffer::~Pooled_buffer() { pool_.give_back(std::move(buffer_)); }

Buffer_pool::Buffer_pool(cl::Context context, std::size_t max_buffer_bytes,
                         std::size_t max_idle_bytes)
  : context_(std::move(context)), max_buffer_bytes_(max_buffer_bytes),
    max_idle_bytes_(max_idle_bytes)
{}

std::unique_ptr<Pooled_buffer> Buffer_pool::borrow(std::size_t bytes)
{
  if (bytes > max_buffer_bytes_)
    throw Device_error(Device_error::Cause::other,
                       fmt::format("clVSIP: a block of {} bytes exceeds the device's largest "
                                   "buffer, of {} bytes",
                                   bytes, max_buffer_bytes_));
  auto const capacity = std::min(size_class(bytes), max_buffer_bytes_);

  std::unique_ptr<Buffer> buffer;
  bool holds_too_much = false;
  {
    std::scoped_lock const lock(mutex_);
    if (auto& idle = idle_[capacity]; !idle.empty())
    {
      buffer = std::move(idle.back());
      idle.pop_back();
      idle_bytes_ -= capacity;
    }
    holds_too_much = idle_bytes_ > max_idle_bytes_;
  }
  if (!buffer)
  {
    if (holds_too_much)
      trim();
    buffer = std::make_unique<Buffer>(context_, capacity);
    ++counters.device_allocations;
  }
  return std::make_unique<Pooled_buffer>(*this, std::move(buffer));
}

void Buffer_pool::give_back(std::unique_ptr<Buffer> buffer) noexcept
{
  std::scoped_lock const lock(mutex_);
  idle_bytes_ += buffer->capacity();
  idle_[buffer->capacity()].push_back(std::move(buffer));
}

void Buffer_pool::trim()
{
  // The driver is called when this goes, outside the lock.
  decltype(idle_) freed;
  std::scoped_lock const lock(mutex_);
  freed.swap(idle_);
  idle_bytes_ = 0;
}

} // namespace vsip::impl::opencl
