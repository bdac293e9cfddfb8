#include "runtime/memory/tracked_storage.hpp"

#include "ir/types.hpp"
#include "runtime/thread_state.hpp"
#include "support/trace.hpp"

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
  if (has(external_write))
    throw std::logic_error("clvsip::opencl::Borrowed_buffer: the block was used while its buffer "
                           "is borrowed for writing. End the borrow first.");
  if (has(lost))
    throw computation_error("clVSIP: this block's values were lost when the operation that wrote "
                            "them failed. Assign the whole block to use it again.");
}

void Tracked_storage::change_state(unsigned set, unsigned clear)
{
  state_.store((state() & ~clear) | set, std::memory_order_release);
}

void Tracked_storage::pin_on_device()
{
  std::scoped_lock const lock(mutex_);
  ++device_pins_;
}

void Tracked_storage::unpin_on_device()
{
  std::scoped_lock const lock(mutex_);
  --device_pins_;
  note_use();
}

void Tracked_storage::begin_external_write()
{
  std::scoped_lock const lock(mutex_);
  written_on(Side::device);
  ++external_writes_;
  change_state(external_write, 0);
}

void Tracked_storage::end_external_write()
{
  std::scoped_lock const lock(mutex_);
  if (--external_writes_ == 0)
    change_state(0, external_write);
}

void Tracked_storage::add_pending(Chain& chain, Use use)
{
  auto const include = [&](Chains& chains) {
    if (std::ranges::find(chains, &chain) == chains.end())
      chains.push_back(&chain);
  };
  std::scoped_lock const lock(mutex_);
  include(pending_);
  if (use == Use::write)
    include(pending_writers_);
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

bool Tracked_storage::is_shared() const
{
  return host_ && device_memory && device_memory->shared_address() == host_;
}

bool Tracked_storage::has_values_off_device()
{
  std::scoped_lock const lock(mutex_);
  return initial_value_ || (has(host_stale) ? is_blank_ : !is_shared());
}

void Tracked_storage::make_ready(Side side, Need need, char const* reason)
{
  if (side == Side::device && (state() & (device_current | released | lost)) == device_current)
    return;
  std::scoped_lock const lock(mutex_);
  if (need != Need::overwrite)
    require_usable();
  if (side == Side::host)
    ready_host(need, reason);
  else
    ready_device(need, reason);
}

void Tracked_storage::reclaim_host()
{
  try
  {
    if (is_lent_ && is_shared())
      transfer_ = device_memory->fence();
    if (auto const transfer = std::exchange(transfer_, nullptr))
      transfer->wait();
  }
  catch (Device_error const&)
  {
    transfer_.reset(); // the caller wants only the memory, which a lost device no longer uses
  }
}

void Tracked_storage::ready_host(Need need, char const* reason)
{
  if (!host_)
    own_host_memory();
  if (has(host_stale) && need != Need::overwrite)
  {
    if (initial_value_ || is_blank_ || !has(device_current))
      reclaim_host();
    else
      download_all(reason);
    if (auto const value = std::exchange(initial_value_, std::nullopt))
      visit_type(value->type, [&]<typename T>() {
        std::fill_n(reinterpret_cast<T*>(host_), bytes_ / sizeof(T), value->as<T>());
      });
    if (auto const values = std::exchange(evicted_, nullptr))
      std::copy_n(values->data(), bytes_, host_);
    change_state(0, host_stale);
  }
  if (need != Need::read)
    reclaim_host();
}

void Tracked_storage::give_device_memory()
{
  if (host_)
    device_memory = device().share({host_, bytes_}, host_owner_);
  if (!device_memory)
    device_memory = this_thread().queue().allocate(bytes_);
  // A result that has no host memory yet takes the buffer's, if that is on the host.
  if (!host_)
    host_ = device_memory->shared_address();
  enlist();
}

std::size_t Tracked_storage::try_evict()
{
  // A storage is pending from before its task is launched until after that.
  std::unique_lock const lock(mutex_, std::try_to_lock);
  if (!lock || !device_memory || !pending_.empty() || device_pins_ != 0 ||
      home_ == Home::users_buffer)
    return 0;
  if (has(host_stale) && has(device_current) && !has(lost) && !initial_value_)
    save_device_values();
  if (auto const all_work = device_memory->fence())
    all_work->wait();
  // Other threads may be reading the host copy, so it stays where it is.
  if (is_shared() && !host_owner_)
    host_owner_ = device_memory->take_shared_memory();
  device_memory.reset();
  is_lent_ = false;
  change_state(0, device_current);
  trace([&] { return fmt::format("evict {} bytes from {}", bytes_, device().name()); });
  return bytes_;
}

void Tracked_storage::save_device_values()
{
  constexpr char const* reason = "the device is full";
  if (!may_lose_host_memory() || is_shared())
    return ready_host(Need::read, reason);
  auto values = std::make_unique<Aligned_buffer>(bytes_);
  this_thread().queue().download(*device_memory, 0, {values->data(), bytes_});
  count_transfer(Side::host, bytes_, reason);
  evicted_ = std::move(values);
}

void Tracked_storage::ready_device(Need need, char const* reason)
{
  if (has(device_current))
    return;
  // The program is using the block again, so its memory is still there.
  if (evicted_ && need != Need::overwrite)
    ready_host(Need::read, reason);
  if (!device_memory)
    give_device_memory();
  is_lent_ = true;
  if (need == Need::overwrite)
    return;

  if (initial_value_)
    this_thread().queue().fill(*device_memory, bytes_, *initial_value_);
  else if (!has(host_stale))
    upload_all(reason);
  is_blank_ = !initial_value_ && has(host_stale);
  change_state(device_current, 0);
}

void Tracked_storage::upload_all(char const* reason)
{
  auto& queue = this_thread().queue();
  if (is_shared() || home_ == Home::pinned_memory)
    transfer_ = queue.start_upload(*device_memory, {host_, bytes_});
  else
    queue.upload(*device_memory, 0, {host_, bytes_});
  count_transfer(Side::device, bytes_, reason);
}

void Tracked_storage::start_download(char const* reason)
{
  transfer_ = this_thread().queue().start_download(*device_memory, {host_, bytes_});
  count_transfer(Side::host, bytes_, reason);
}

void Tracked_storage::download_all(char const* reason)
{
  if (is_shared() || home_ == Home::pinned_memory)
  {
    start_download(reason);
    if (auto const transfer = std::exchange(transfer_, nullptr))
      transfer->wait();
    return;
  }
  this_thread().queue().download(*device_memory, 0, {host_, bytes_});
  count_transfer(Side::host, bytes_, reason);
}

void Tracked_storage::count_transfer(Side to, std::size_t bytes, char const* reason)
{
  if (bytes == bytes_)
  {
    ++usage_.crossings;
    usage_.was_downloaded |= to == Side::host;
  }
  if (is_shared())
    return;
  (to == Side::device ? counters.bytes_to_device : counters.bytes_to_host) += bytes;
  trace([&] {
    return to == Side::device
               ? fmt::format("upload {} bytes to {}: {}", bytes, device().name(), reason)
               : fmt::format("download {} bytes from {}: {}", bytes, device().name(), reason);
  });
}

void Tracked_storage::written_on(Side side, std::optional<double> affinity)
{
  initial_value_.reset();
  evicted_.reset();
  is_blank_ = false;
  single_accesses_ = 0;
  usage_.affinity = affinity.value_or(0);
  usage_.is_result = affinity.has_value();
  is_lent_ = side == Side::device;
  if (side == Side::host)
    change_state(0, host_stale | device_current | lost);
  else
  {
    change_state(host_stale | device_current, lost);
    note_use();
  }
}

void Tracked_storage::mark_written(Side side, std::optional<double> affinity)
{
  std::scoped_lock const lock(mutex_);
  written_on(side, affinity);
}

double Tracked_storage::mark_used(Side side, std::optional<Usage_sample> const& sample,
                                  bool is_also_written)
{
  std::scoped_lock const lock(mutex_);
  if (side == Side::device)
  {
    single_accesses_ = 0;
    note_use();
  }
  if (sample)
    learn(usage_, *sample, side, bytes_, is_also_written);
  return usage_.affinity;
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
  evicted_.reset();
  change_state(host_stale, device_current);
  // Filling a small storage now lets the inline loop use it.
  if (bytes_ < small_transfer && inline_limit != 0)
    ready_host(Need::read, "");
}

bool Tracked_storage::moves_single_elements()
{
  return has(device_current) && !initial_value_ && !is_blank_ && bytes_ > small_transfer &&
         !is_shared() && device_is_usable() && single_accesses_++ < max_single_accesses;
}

void Tracked_storage::read_element(std::size_t offset, std::span<std::byte> value)
{
  std::scoped_lock const lock(mutex_);
  require_usable();
  if (has(host_stale) && moves_single_elements())
  {
    this_thread().queue().download(*device_memory, offset, value);
    return count_transfer(Side::host, value.size(), "get");
  }
  ready_host(Need::read, "get");
  std::copy_n(host_ + offset, value.size(), value.begin());
}

void Tracked_storage::write_element(std::size_t offset, std::span<std::byte const> value)
{
  std::scoped_lock const lock(mutex_);
  require_usable();
  if (moves_single_elements())
  {
    reclaim_host();
    this_thread().queue().upload(*device_memory, offset, value);
    count_transfer(Side::device, value.size(), "put");
  }
  else
  {
    ready_host(Need::update, "put");
    written_on(Side::host);
  }
  if (!has(host_stale))
    std::ranges::copy(value, host_ + offset);
}

Storage_facts Tracked_storage::facts()
{
  std::scoped_lock const lock(mutex_);
  bool const on_host = !has(host_stale) || evicted_;
  bool const is_stored = !initial_value_ && (has(device_current) || on_host);
  return {.bytes = bytes_,
          .on_host = !is_stored || on_host,
          .on_device = !is_stored || has(device_current),
          .has_values = is_stored,
          .is_users = home_ == Home::users_memory || home_ == Home::pinned_memory,
          .is_pinned = home_ == Home::pinned_memory,
          .usage = usage_};
}

void Tracked_storage::own_host_memory()
{
  auto memory = shared_aligned_memory(bytes_);
  host_ = memory.get();
  host_owner_ = std::move(memory);
}

void Tracked_storage::allocate_host()
{
  std::scoped_lock const lock(mutex_);
  own_host_memory();
  // A large storage keeps "no values yet", which saves uploading its garbage.
  if (bytes_ < small_transfer && inline_limit != 0)
    change_state(0, host_stale);
}

} // namespace vsip::impl
