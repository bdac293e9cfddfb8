#include "backends/opencl/buffer.hpp"

#include "support/aligned_buffer.hpp"

#include <algorithm>

namespace vsip::impl::opencl
{

std::unique_ptr<Buffer> Buffer::on_host_memory(cl::Context const& context,
                                               std::span<std::byte> memory,
                                               std::shared_ptr<void> owner,
                                               Memory_budget::Charge charge)
{
  using Owner = std::shared_ptr<void>;
  cl::Buffer handle(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, memory.size(), memory.data());
  auto kept = std::make_unique<Owner>(owner);
  handle.setDestructorCallback([](cl_mem, void* held) { delete static_cast<Owner*>(held); },
                               kept.get());
  std::ignore = kept.release();
  auto buffer = std::make_unique<Buffer>(std::move(handle), memory.size(), std::move(charge));
  buffer->host_ = memory.data();
  buffer->host_owner_ = std::move(owner);
  return buffer;
}

bool Buffer::is_aligned() const
{
  return reinterpret_cast<std::uintptr_t>(host_) % Aligned_buffer::alignment == 0;
}

cl::Event const& Buffer::Use::known_end()
{
  if (!end())
    end = stream->mark();
  return end;
}

Buffer::Use* Buffer::reading_by(Stream const& stream)
{
  auto const found = std::ranges::find(readers_, &stream, &Use::stream);
  return found == readers_.end() ? nullptr : &*found;
}

void Buffer::order(Stream& stream, bool writes)
{
  auto* const reading = reading_by(stream);
  if (!reading && writer_.stream && writer_.stream != &stream)
    stream.wait_for(writer_.known_end());
  if (writes)
  {
    for (auto& reader : readers_)
      if (reader.stream != &stream)
        stream.wait_for(reader.known_end());
    readers_.clear();
    writer_ = {&stream};
  }
  else if (reading)
    reading->end = cl::Event();
  else
    readers_.push_back({&stream});
}

Turn::Turn(Stream& stream, Claims&& claims)
{
  // Every thread locks in one order. Of the claims on one buffer, a write comes first.
  std::ranges::sort(claims, std::greater(),
                    [](Claim const& claim) { return std::pair(claim.buffer, claim.writes); });
  for (auto const& [buffer, writes] : claims)
    if (locks_.empty() || locks_.back().mutex() != &buffer->mutex_)
    {
      locks_.emplace_back(buffer->mutex_);
      buffer->order(stream, writes);
    }
}

void Buffer::used_until(Stream const& stream, cl::Event const& end)
{
  std::scoped_lock const lock(mutex_);
  if (auto* const reading = reading_by(stream))
    reading->end = end;
  else if (writer_.stream == &stream)
    writer_.end = end;
}

std::vector<cl::Event> Buffer::ends()
{
  std::scoped_lock const lock(mutex_);
  std::vector<cl::Event> events;
  if (writer_.stream)
    events.push_back(writer_.known_end());
  for (auto& reader : readers_)
    events.push_back(reader.known_end());
  return events;
}

} // namespace vsip::impl::opencl
