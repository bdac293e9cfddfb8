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
}

void Tracked_storage::bind(Host_memory owner, void* memory, std::size_t bytes)
{
  std::scoped_lock const lock(mutex_);
  forget_memory(bytes, owner == Host_memory::own);
  if (owner == Host_memory::own)
    return;
  host_ = static_cast<std::byte*>(memory);
  host_owner_ = host_ ? pinned_owner_of({host_, bytes}) : nullptr;
  home_ = host_owner_ ? Home::pinned_memory : Home::users_memory;
}

void Tracked_storage::bind(std::unique_ptr<Device_memory> buffer, std::size_t bytes)
{
  std::scoped_lock const lock(mutex_);
  forget_memory(bytes, false);
  device_memory = std::move(buffer);
  home_ = Home::users_buffer;
}

void Tracked_storage::admit()
{
  std::scoped_lock const lock(mutex_);
  // If a release that is still under way fails, the memory does not hold what the user expects.
  if (auto const release = std::exchange(transfer_, nullptr))
    release->wait();
  if (home_ == Home::users_buffer)
    this_thread().queue().meet_application(*device_memory, true);
  else
    ready_host(Need::overwrite, "admit");
  written_on(home_ == Home::users_buffer ? Side::device : Side::host);
  change_state(0, released);
}

void Tracked_storage::release(bool update)
{
  std::scoped_lock const lock(mutex_);
  release_locked(update);
}

void Tracked_storage::release_locked(bool update)
{
  if (update)
    require_usable();
  if (home_ == Home::users_buffer)
  {
    if (update)
      ready_device(Need::read, "release");
    if (update || device_is_usable())
      this_thread().queue().meet_application(*device_memory, true);
  }
  else
  {
    if (update)
      ready_host(Need::read, "release");
    reclaim_host();
  }
  is_lent_ = false;
  evicted_.reset();
  change_state(released, device_current);
}

std::shared_ptr<Async_release> Tracked_storage::start_release(bool update)
{
  std::scoped_lock const lock(mutex_);
  if (home_ != Home::pinned_memory || !is_lent_ || !device_is_usable())
  {
    release_locked(update);
    return nullptr;
  }
  if (update)
    require_usable();
  if (update && has(host_stale))
    start_download("release");
  // Taking the fence also spares the buffer's next frame from waiting for the frames between.
  if (auto all_work = device_memory->fence(); is_shared())
    transfer_ = std::move(all_work);
  is_lent_ = false;
  change_state(released, device_current);
  if (!transfer_)
    return nullptr;
  return std::make_shared<Async_release>(transfer_, host_owner_,
                                         is_shared() ? nullptr : std::move(device_memory));
}

void Tracked_storage::leave_users_memory(bool keeps_values)
{
  std::scoped_lock const lock(mutex_);
  if (home_ == Home::own_memory || has(released))
    return;
  change_state(released, 0); // in case of failure
  reclaim_host();
  bool const must_fetch = home_ == Home::users_buffer || is_shared();
  if (keeps_values && must_fetch)
    ready_host(Need::read, "its block ends");
  if (home_ == Home::users_buffer && device_is_usable())
    this_thread().queue().meet_application(*device_memory, true);
  if (!keeps_values)
    return;

  auto const* const values = host_;
  auto const owner = host_owner_;
  own_host_memory();
  if (!has(host_stale))
    std::copy_n(values, bytes_, host_);
  if (must_fetch)
    device_memory.reset();
  home_ = Home::own_memory;
  change_state(0, must_fetch ? released | device_current : released);
}

} // namespace vsip::impl
