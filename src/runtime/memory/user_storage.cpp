// The part of Tracked_storage where the user's memory changes hands.

#include "runtime/memory/pinned_memory.hpp"
#include "runtime/thread_state.hpp"

#include <algorithm>

namespace vsip::impl
{

void Tracked_storage::forget_memory(std::size_t new_bytes, bool keeps_own_memory)
{
  bool const keeps_host = keeps_own_memory && home_ == Home::own_memory && new_bytes == bytes_;
  if (new_bytes != bytes_ || home_ == Home::users_buffer || (is_shared() && !keeps_host))
    device_memory.reset();
  if (!keeps_host)
  {
    host_ = nullptr;
    host_owner_.reset();
  }
  transfer_.reset(); // the Async_release has it
  bytes_ = new_bytes;
  home_ = Home::own_memory;
  mark_released();
}

void Tracked_storage::bind(Host_memory owner, void* memory, std::size_t bytes)
{
  Change const change(*this);
  forget_memory(bytes, owner == Host_memory::own);
  if (owner == Host_memory::own)
    return;
  host_ = static_cast<std::byte*>(memory);
  host_owner_ = host_ ? pinned_owner_of({host_, bytes}) : nullptr;
  home_ = host_owner_ ? Home::pinned_memory : Home::users_memory;
}

void Tracked_storage::bind(std::unique_ptr<Device_memory> buffer, std::size_t bytes)
{
  Change const change(*this);
  forget_memory(bytes, false);
  device_memory = std::move(buffer);
  home_ = Home::users_buffer;
}

void Tracked_storage::admit(bool update)
{
  Change const change(*this);
  // If a release that is still under way fails, the memory does not hold what the user expects.
  if (auto const release = std::exchange(transfer_, nullptr))
    release->wait();
  if (home_ == Home::users_buffer)
  {
    this_thread().queue().meet_application(*device_memory, true);
    device_memory->admit(update);
  }
  else
    open_host(false);
  written_on(home_ == Home::users_buffer ? Side::device : Side::host, Footprint::all_of(*this));
  obstacles_ &= ~released;
}

void Tracked_storage::mark_released()
{
  obstacles_ |= released;
  usage_ = {};
  residency_ = Residency(size());
  forget_references();
  is_host_open_ = false;
  is_lent_ = false;
  evicted_.reset();
}

void Tracked_storage::release(bool update)
{
  Change const change(*this);
  release_locked(update);
}

void Tracked_storage::release_locked(bool update)
{
  Role const reader{this, Footprint::all_of(*this)};
  if (update)
    require_usable();
  if (home_ == Home::users_buffer)
  {
    if (update)
      ready_device(reader, "release");
    release_buffer(update);
  }
  else
  {
    if (update)
    {
      usage_.note_host_read(size(), size());
      ready_host(reader, "release");
    }
    reclaim_host();
  }
  mark_released();
}

void Tracked_storage::release_buffer(bool update)
{
  if (!update && !device_is_usable())
    return;
  this_thread().queue().meet_application(*device_memory, true);
  device_memory->release(update);
}

std::shared_ptr<Async_release> Tracked_storage::start_release(bool update)
{
  Change const change(*this);
  if (home_ != Home::pinned_memory || !is_lent_ || !device_is_usable())
  {
    release_locked(update);
    return nullptr;
  }
  if (update)
  {
    require_usable();
    usage_.note_host_read(size(), size());
  }
  if (update && residency_.lacks_any(Side::host))
  {
    // It follows any upload, because that wrote the buffer.
    transfer_ =
        this_thread().queue().start_download(*device_memory, residency_.lacking(Side::host), host_);
    count_transfer(Side::host, residency_.bytes_lacking(Side::host), "release");
  }
  // Taking the fence also spares the buffer's next frame from waiting for the frames between.
  if (auto all_work = device_memory->fence(); is_shared())
    transfer_ = std::move(all_work);
  mark_released();
  if (!transfer_)
    return nullptr;
  return std::make_shared<Async_release>(transfer_, host_owner_,
                                         is_shared() ? nullptr : std::move(device_memory));
}

void Tracked_storage::leave_users_memory(bool keeps_values)
{
  Change const change(*this);
  if (home_ == Home::own_memory || has(released))
    return;
  obstacles_ |= released; // in case of failure
  forget_references();
  reclaim_host();
  bool const must_fetch = home_ == Home::users_buffer || is_shared();
  if (keeps_values && must_fetch)
    move_to_host("its block ends");
  if (home_ == Home::users_buffer)
    release_buffer(false);
  if (!keeps_values)
    return;

  auto const* const values = host_;
  auto const owner = host_owner_;
  own_host_memory();
  if (!residency_.lacks_all(Side::host))
    std::copy_n(values, bytes_, host_);
  if (must_fetch)
    device_memory.reset();
  home_ = Home::own_memory;
  obstacles_ &= ~released;
}

} // namespace vsip::impl
