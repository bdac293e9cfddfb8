#include "runtime/memory/pinned_memory.hpp"

#include "runtime/thread_state.hpp"
#include "support/aligned_buffer.hpp"
#include "support/fork_guard.hpp"
#include "support/trace.hpp"

#include <clvsip/streaming.hpp>

#include <algorithm>
#include <map>

namespace vsip::impl
{
namespace
{

class Registry
{
public:
  void add(std::shared_ptr<std::byte> const& memory, std::size_t bytes)
  {
    std::scoped_lock const lock(mutex_);
    std::erase_if(by_end_, [](auto const& entry) { return entry.second.expired(); });
    by_end_[memory.get() + bytes] = memory;
  }

  std::shared_ptr<void> owner_of(std::span<std::byte const> part)
  {
    std::unique_lock lock(mutex_);
    auto const next = by_end_.lower_bound(part.data() + part.size());
    auto const memory = next == by_end_.end() ? nullptr : next->second.lock();
    lock.unlock();
    return memory && std::less_equal()(memory.get(), part.data()) ? memory : nullptr;
  }

private:
  Mutex mutex_;
  std::map<std::byte const*, std::weak_ptr<std::byte>> by_end_;
};

Registry& registry() { return the_only<Registry>(); }

std::shared_ptr<std::byte> pinned_if_possible(std::size_t bytes)
{
  if (device_for(this_thread().backend()))
    try
    {
      return device().allocate_pinned(bytes);
    }
    catch (Device_error const& error)
    {
      trace(
          [&] { return std::string("use ordinary memory for a Pinned_buffer: ") + error.what(); });
    }
  return shared_aligned_memory(bytes);
}

} // namespace

std::shared_ptr<std::byte> allocate_pinned(length_type count, std::size_t element_size)
{
  if (count > PTRDIFF_MAX / element_size)
    throw std::bad_array_new_length();
  auto const bytes = std::max<std::size_t>(1, count * element_size);
  auto memory = pinned_if_possible(bytes);
  std::fill_n(memory.get(), bytes, std::byte());
  registry().add(memory, bytes);
  return memory;
}

std::shared_ptr<void> pinned_owner_of(std::span<std::byte const> part)
{
  return part.empty() ? nullptr : registry().owner_of(part);
}

} // namespace vsip::impl
