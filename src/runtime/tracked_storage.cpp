#include "runtime/tracked_storage.hpp"

#include "core/monitor.hpp"
#include "core/types.hpp"
#include "runtime/thread_state.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace vsip::impl
{
namespace
{

/// A smaller storage moves whole in about the time that one element takes.
constexpr std::size_t small_transfer = 1 << 17;
/// More `get` or `put` calls in a row than this are taken for a loop over the view.
constexpr unsigned max_single_accesses = 8;

} // namespace

Tracked_storage::Tracked_storage(std::size_t bytes)
{
  bytes_ = bytes;
  state_ = host_stale;
}

void Tracked_storage::require_usable() const
{
  if (has(released))
    throw std::logic_error(fmt::format("vsip::Dense: a released block of {} bytes was used. {}",
                                       bytes_, cure_for_released));
  if (has(lost))
    throw computation_error("clVSIP: this block's values were lost when the operation that wrote "
                            "them failed. Assign the whole block to use it again.");
}

void Tracked_storage::change_state(unsigned set, unsigned clear)
{
  state_.store((state() & ~clear) | set, std::memory_order_release);
}

void Tracked_storage::add_pending(Chain& chain, Use use, Side side)
{
  auto const include = [&](Chains& chains) {
    if (std::ranges::find(chains, &chain) == chains.end())
      chains.push_back(&chain);
  };
  std::scoped_lock const lock(mutex_);
  include(pending_);
  if (use == Use::write)
  {
    include(pending_writers_);
    pending_side_ = side;
  }
  change_state(use == Use::write ? write_pending : read_pending, 0);
}

void Tracked_storage::remove_pending(Chain& chain)
{
  std::scoped_lock const lock(mutex_);
  for (auto* chains : {&pending_, &pending_writers_})
    chains->erase(std::remove(chains->begin(), chains->end(), &chain), chains->end());
  change_state(0, (pending_writers_.empty() ? write_pending : 0U) |
                      (pending_.empty() ? read_pending : 0U));
}

Tracked_storage::Chains Tracked_storage::chains_before(Use use)
{
  if (!has(write_pending) && (use == Use::read || !has(read_pending)))
    return {};
  std::scoped_lock const lock(mutex_);
  return use == Use::write ? pending_ : pending_writers_;
}

void Tracked_storage::make_ready(Side side, bool needs_values, char const* reason)
{
  if (side == Side::device && (state() & (device_current | released | lost)) == device_current)
    return;
  std::scoped_lock const lock(mutex_);
  if (needs_values)
    require_usable();
  if (side == Side::host)
    ready_host(needs_values, reason);
  else
    ready_device(needs_values, reason);
}

void Tracked_storage::ready_host(bool needs_values, char const* reason)
{
  if (!has(host_stale))
    return;
  if (!host_)
    own_host_memory();
  if (!needs_values)
    return;

  if (auto const value = std::exchange(initial_value_, std::nullopt))
    visit_type(value->type, [&]<typename T>() {
      std::fill_n(reinterpret_cast<T*>(host_), bytes_ / sizeof(T), value->as<T>());
    });
  else if (has(device_current))
  {
    download(0, {host_, bytes_}, reason);
    last_consumed_on_device_ = false;
    host_passes_ = 0;
  }
  change_state(0, host_stale);
}

void Tracked_storage::ready_device(bool needs_values, char const* reason)
{
  if (has(device_current))
    return;
  if (!device_memory)
    device_memory = device().allocate(bytes_);
  if (!needs_values)
    return;

  if (initial_value_)
    this_thread().queue().fill(*device_memory, bytes_, *initial_value_);
  else if (!has(host_stale))
    upload(0, {host_, bytes_}, reason);
  host_passes_ = 0;
  change_state(device_current, 0);
}

void Tracked_storage::upload(std::size_t offset, std::span<std::byte const> from,
                             char const* reason)
{
  this_thread().queue().upload(*device_memory, offset, from);
  counters.bytes_to_device += from.size();
  trace([&] {
    return fmt::format("upload {} bytes to {}: {}", from.size(), device().name(), reason);
  });
}

void Tracked_storage::download(std::size_t offset, std::span<std::byte> to, char const* reason)
{
  this_thread().queue().download(*device_memory, offset, to);
  counters.bytes_to_host += to.size();
  trace([&] {
    return fmt::format("download {} bytes from {}: {}", to.size(), device().name(), reason);
  });
}

void Tracked_storage::written_on(Side side)
{
  initial_value_.reset();
  single_accesses_ = 0;
  if (side == Side::host)
    change_state(0, host_stale | device_current | lost);
  else
    change_state(host_stale | device_current, lost);
}

void Tracked_storage::mark_written(Side side)
{
  std::scoped_lock const lock(mutex_);
  written_on(side);
}

void Tracked_storage::mark_consumed(Side side, bool by_large_task)
{
  std::scoped_lock const lock(mutex_);
  last_consumed_on_device_ = side == Side::device;
  if (side == Side::device)
    single_accesses_ = 0;
  else if (by_large_task)
    ++host_passes_;
}

void Tracked_storage::mark_lost()
{
  std::scoped_lock const lock(mutex_);
  change_state(lost, 0);
}

void Tracked_storage::set_initial_value(Scalar const& value)
{
  std::scoped_lock const lock(mutex_);
  initial_value_ = value;
  change_state(host_stale, device_current);
  // Filling a small storage now lets the inline loop use it.
  if (bytes_ < small_transfer && inline_limit != 0)
    ready_host(true, "");
}

bool Tracked_storage::moves_single_elements()
{
  return has(device_current) && !initial_value_ && bytes_ > small_transfer &&
         single_accesses_++ < max_single_accesses;
}

void Tracked_storage::read_element(std::size_t offset, std::span<std::byte> value)
{
  std::scoped_lock const lock(mutex_);
  require_usable();
  if (has(host_stale) && moves_single_elements())
    return download(offset, value, "get");
  ready_host(true, "get");
  std::copy_n(host_ + offset, value.size(), value.begin());
}

void Tracked_storage::write_element(std::size_t offset, std::span<std::byte const> value)
{
  std::scoped_lock const lock(mutex_);
  require_usable();
  if (moves_single_elements())
    upload(offset, value, "put");
  else
  {
    ready_host(true, "put");
    written_on(Side::host);
  }
  if (!has(host_stale))
    std::ranges::copy(value, host_ + offset);
}

Tracked_storage::Whereabouts Tracked_storage::whereabouts()
{
  std::scoped_lock const lock(mutex_);
  std::optional<Side> only_on;
  if (!pending_writers_.empty())
    only_on = pending_side_;
  else if (!initial_value_ && has(host_stale) == has(device_current))
    only_on = has(device_current) ? Side::device : Side::host;
  return {only_on, last_consumed_on_device_, host_passes_};
}

void Tracked_storage::own_host_memory()
{
  owned_host_ = Aligned_buffer(bytes_);
  host_ = owned_host_->data();
  in_users_memory_ = false;
}

void Tracked_storage::allocate_host()
{
  std::scoped_lock const lock(mutex_);
  own_host_memory();
  // A large storage keeps "no values yet", which saves uploading its garbage.
  if (bytes_ < small_transfer && inline_limit != 0)
    change_state(0, host_stale);
}

void Tracked_storage::bind(Host_memory owner, void* memory, std::size_t bytes)
{
  std::scoped_lock const lock(mutex_);
  if (bytes != bytes_)
    device_memory.reset();
  if (owner == Host_memory::users || bytes != bytes_)
    owned_host_.reset();
  bytes_ = bytes;
  in_users_memory_ = owner == Host_memory::users;
  if (in_users_memory_)
    host_ = static_cast<std::byte*>(memory);
  else
    host_ = owned_host_ ? owned_host_->data() : nullptr;
}

void Tracked_storage::admit()
{
  std::scoped_lock const lock(mutex_);
  if (!host_)
    own_host_memory();
  host_passes_ = 0;
  written_on(Side::host);
  change_state(0, released);
}

void Tracked_storage::release(bool update)
{
  std::scoped_lock const lock(mutex_);
  if (update)
  {
    require_usable();
    ready_host(true, "release");
  }
  change_state(released, device_current);
}

void Tracked_storage::leave_users_memory()
{
  std::scoped_lock const lock(mutex_);
  if (!in_users_memory_ || has(released))
    return;
  auto const* users = host_;
  own_host_memory();
  if (!has(host_stale))
    std::copy_n(users, bytes_, host_);
}

} // namespace vsip::impl
