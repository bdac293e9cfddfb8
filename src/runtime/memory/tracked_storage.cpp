#include "runtime/memory/tracked_storage.hpp"

#include "backends/host_copy.hpp"
#include "cpu/scratch.hpp"
#include "ir/types.hpp"
#include "runtime/thread_state.hpp"
#include "support/trace.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace vsip::impl
{
namespace
{

/// A smaller storage gets its host copy at once, so that the inline loop can use it.
constexpr std::size_t small_storage = 1 << 17;

} // namespace

Tracked_storage::Tracked_storage(std::size_t bytes, bool is_scratch)
  : residency_(static_cast<std::int64_t>(bytes)), is_scratch_(is_scratch)
{
  bytes_ = bytes;
  state_ = host_stale;
}

void Tracked_storage::publish() noexcept
{
  auto const flag_if = [](bool holds, State flag) { return holds ? flag : 0U; };
  bool const device_has_any = device_memory && !residency_.lacks_all(Side::device);
  bool const device_has_all = device_memory && !residency_.lacks_any(Side::device) && !puts_ &&
                              !evicted_ && (!initial_value_ || is_device_filled_);
  state_.store(obstacles_ |
                   flag_if(!is_host_open_ || residency_.lacks_any(Side::host), host_stale) |
                   flag_if(device_has_any || transfer_ || (is_lent_ && is_shared()), mirrored) |
                   flag_if(device_has_all, device_current) |
                   flag_if(residency_.is_fragmented(), fragmented) |
                   flag_if(usage_.watches_reads(), reads_watched) |
                   flag_if(usage_.watches_writes(), writes_watched) |
                   flag_if(!pending_.before(Use::read).empty(), write_pending) |
                   flag_if(!pending_.before(Use::write).empty(), use_pending) |
                   flag_if(pending_.is_contended(), contended),
               std::memory_order_release);

  auto const referable = obstacles_ == 0 ? open_references_ : Exposure::none;
  open_to(Host_use::get, host_may_read());
  open_to(Host_use::put, host_may_write());
  open_to(Host_use::const_reference, referable != Exposure::none);
  open_to(Host_use::reference, referable == Exposure::to_writes);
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

bool Tracked_storage::is_shared() const
{
  return host_ && device_memory && device_memory->shared_address() == host_;
}

Byte_set Tracked_storage::lacking_of(Side side, Footprint const& footprint) const
{
  auto const& all = residency_.lacking(side);
  if (all.empty() || footprint.is_whole())
    return all;
  return residency_.lacks_all(side) ? footprint.set() : all & footprint.set();
}

void Tracked_storage::allocate_host()
{
  Change const change(*this);
  own_host_memory();
  // A large storage keeps "no values yet", which saves uploading its garbage.
  if (bytes_ < small_storage && inline_limit != 0)
    open_host();
}

void Tracked_storage::set_initial_value(Scalar const& value)
{
  Change const change(*this);
  initial_value_ = value;
  is_host_open_ = false;
  residency_ = Residency(size());
  if (bytes_ < small_storage && inline_limit != 0)
    open_host();
}

// Pending work.

void Tracked_storage::add_pending(Recorder& recorder, Use use)
{
  Change const change(*this);
  pending_.add(recorder, use);
}

void Tracked_storage::remove_pending(Recorder& recorder, Use use)
{
  Change const change(*this);
  pending_.remove(recorder, use);
}

Recorders Tracked_storage::recorders_before(Use use)
{
  if (!has(use == Use::read ? write_pending : use_pending))
    return {};
  std::scoped_lock const lock(mutex_);
  return pending_.before(use);
}

// Tasks.

void Tracked_storage::make_ready(Side side, Role const& role, char const* reason)
{
  auto const now =
      state() & ~(write_pending | use_pending | contended | reads_watched | writes_watched);
  if (side == Side::host ? now == 0 : (now & (device_current | released | lost)) == device_current)
    return;
  Change const change(*this);
  if (!role.overwrites_all() && (obstacles_ & (released | lost)) != 0)
    require_usable();
  if (side == Side::host)
    ready_host(role, reason);
  else
    ready_device(role, reason);
}

void Tracked_storage::upload_ahead(Role const& role, Byte_set const& coming)
{
  Change const change(*this);
  if (!role.overwrites_all())
    require_usable();
  ready_device(role, "a task reads it", coming);
}

void Tracked_storage::mark_run(Side side, Role const& role, bool was_weighed)
{
  Change const change(*this);
  if (side == Side::device)
  {
    is_lent_ = true;
    residency_.note_device_use(role.needed.bytes(), 0);
    note_use();
  }
  if (!was_weighed && side == Side::host && !role.needed.empty())
    usage_.note_host_read(role.needed.bytes(), size());
  if (role.written.empty())
    return;
  if (!was_weighed)
    usage_.note_other_write(role.written.bytes(), size());
  written_on(side, role.written);
}

void Tracked_storage::written_on(Side side, Footprint const& written)
{
  if (written.is_whole())
  {
    residency_.mark_all_written(side);
    initial_value_.reset();
    evicted_.reset();
    obstacles_ &= ~lost;
  }
  else if (!residency_.lacks_all(side == Side::host ? Side::device : Side::host))
    residency_.mark_written(side, written.set());

  if (side == Side::device)
  {
    is_lent_ = true;
    residency_.note_device_use(written.bytes(), written.bytes());
    note_use();
  }
}

void Tracked_storage::mark_lost()
{
  Change const change(*this);
  obstacles_ |= lost;
}

void Tracked_storage::defragment()
{
  Change const change(*this);
  if (residency_.is_fragmented() && obstacles_ == 0 && device_is_usable())
    move_to_host("its parts are too many to keep track of");
}

bool Tracked_storage::has_values_off_device(Footprint const& footprint)
{
  Change const change(*this);
  return !is_shared() && lacking_of(Side::host, footprint).empty();
}

// Placement.

Input Tracked_storage::as_input(std::int64_t bytes, std::size_t reader)
{
  Change const change(*this);
  auto const lacking = [&](Side side) { return std::min(bytes, residency_.bytes_lacking(side)); };
  auto const gain = usage_.producers_gain();
  using enum Input::Origin;
  return {.bytes = bytes,
          .host_lacks = evicted_ ? 0 : lacking(Side::host),
          .device_lacks = evicted_ ? bytes : lacking(Side::device),
          .is_pinned = home_ == Home::pinned_memory,
          .origin = exposure() == Exposure::to_writes ? program_each_time
                    : usage_.was_read_by(reader)      ? unchanged
                    : gain                            ? placed
                                                      : program,
          .producers_gain = gain.value_or(0)};
}

Output Tracked_storage::as_output(std::int64_t bytes)
{
  return {.bytes = bytes,
          .is_pinned = home_ == Home::pinned_memory,
          .is_users = home_ == Home::users_memory || home_ == Home::pinned_memory,
          .expected = exposure() == Exposure::none ? std::nullopt : std::optional(Fate{bytes})};
}

void Tracked_storage::note_placed_read(std::size_t reader, double gain)
{
  Change const change(*this);
  usage_.note_placed_read(reader, gain);
}

void Tracked_storage::note_placed_write(std::shared_ptr<Shared_fate> fate, double gain)
{
  Change const change(*this);
  usage_.note_placed_write(std::move(fate), gain);
}

// The host copy.

void Tracked_storage::own_host_memory()
{
  auto memory = is_scratch_ ? cpu::borrow_scratch(size()) : shared_aligned_memory(bytes_);
  host_ = memory.get();
  host_owner_ = std::move(memory);
}

void Tracked_storage::open_host(bool keeps_values)
{
  if (!host_)
    own_host_memory();
  if (auto const values = std::exchange(evicted_, nullptr))
  {
    if (keeps_values)
      residency_.lacking(Side::host).for_each_rectangle([&](Rectangle const& part) {
        copy_rectangle(part, values->data(), part, host_);
      });
    residency_.mark_all_written(Side::host);
  }
  if (std::exchange(is_host_open_, true))
    return;
  if (auto const value = std::exchange(initial_value_, std::nullopt); value && keeps_values)
  {
    reclaim_host();
    visit_type(value->type, [&]<typename T>() {
      std::fill_n(reinterpret_cast<T*>(host_), bytes_ / sizeof(T), value->as<T>());
    });
    if (!is_device_filled_)
      residency_.mark_all_written(Side::host);
  }
  if (!device_memory)
    residency_.mark_all_written(Side::host);
}

void Tracked_storage::ready_host(Role const& role, char const* reason)
{
  open_host(!role.overwrites_all());
  if (residency_.lacks_any(Side::host) && !role.needed.empty())
    fetch(role.needed.set(), Residency::statement_cost, reason);
  if (role.written.empty())
    return;
  reclaim_host();
  if (!role.written.is_whole())
    note_host_write(Residency::statement_cost);
}

void Tracked_storage::fetch(Byte_set const& wanted, std::int64_t cost, char const* reason)
{
  if (is_shared())
    download_all(reason);
  else
    download(residency_.plan_download(wanted, cost), reason);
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
  is_lent_ = false;
}

void Tracked_storage::move_to_host(char const* reason)
{
  commit_puts();
  open_host();
  download_all(reason);
  reclaim_host();
  residency_.mark_all_written(Side::host);
}

void Tracked_storage::note_host_write(std::int64_t cost)
{
  if (!residency_.lacks_all(Side::device) && (is_shared() || residency_.tires_of_writes(cost)))
    move_to_host("the host writes much of it");
}

// The device copy.

void Tracked_storage::give_device_memory()
{
  std::size_t const usable = home_ == Home::own_memory ? Aligned_buffer::round_up(size()) : size();
  if (host_)
    device_memory = device().share({host_, usable}, host_owner_);
  if (!device_memory)
    device_memory = this_thread().queue().allocate(bytes_);
  // A result that has no host memory yet takes the buffer's, if that is on the host.
  if (!host_)
    host_ = device_memory->shared_address();
  enlist();
}

void Tracked_storage::adopt(std::unique_ptr<Device_memory> memory)
{
  Change const change(*this);
  device_memory = std::move(memory);
  enlist();
  written_on(Side::device, Footprint::all_of(*this));
}

void Tracked_storage::ready_device(Role const& role, char const* reason, Byte_set const& coming)
{
  // The program is using the block again, so its memory is still there.
  if (evicted_ && !role.overwrites_all())
    open_host();
  if (!device_memory)
    give_device_memory();
  is_lent_ = true;
  if (role.overwrites_all())
    return;

  // No kernel can have written a part yet, so neither fill overwrites another thread's results.
  if (initial_value_ && is_shared())
  {
    open_host();
    is_lent_ = true;
  }
  else if (initial_value_ && !is_device_filled_)
  {
    this_thread().queue().fill(*device_memory, bytes_, *initial_value_);
    is_device_filled_ = true;
  }
  // What the program can write unseen is out of date on the device as soon as it gets there.
  upload(lacking_of(Side::device, role.needed) - coming, reason,
         exposure() != Exposure::to_writes && !role.reads_sparsely);
}

std::size_t Tracked_storage::try_evict()
{
  // A statement that waits must not need the user's memory.
  Change const change(*this, std::try_to_lock);
  if (!change || !device_memory || device_pins_ != 0 || home_ == Home::users_buffer ||
      (may_lose_host_memory() && !pending_.before(Use::write).empty()))
    return 0;
  commit_puts();
  constexpr char const* reason = "the device is full";
  if (obstacles_ != 0 || !residency_.lacks_any(Side::host))
    residency_ = Residency(size());
  else if (!may_lose_host_memory() || is_shared())
    move_to_host(reason);
  else if (!evicted_)
  {
    auto values = std::make_unique<Aligned_buffer>(bytes_);
    this_thread().queue().download(*device_memory, residency_.lacking(Side::host), values->data());
    count_transfer(Side::host, residency_.bytes_lacking(Side::host), reason);
    evicted_ = std::move(values);
  }
  if (is_host_open_ && !evicted_)
    residency_.mark_all_written(Side::host);

  if (auto const all_work = device_memory->fence())
    all_work->wait();
  // Other threads may be reading the host copy, so it stays where it is.
  if (is_shared() && !host_owner_)
    host_owner_ = device_memory->take_shared_memory();
  device_memory.reset();
  is_device_filled_ = false;
  is_lent_ = false;
  trace([&] { return fmt::format("evict {} bytes from {}", bytes_, device().name()); });
  return bytes_;
}

void Tracked_storage::pin_on_device()
{
  std::scoped_lock const lock(mutex_);
  ++device_pins_;
}

void Tracked_storage::begin_external_write()
{
  Change const change(*this);
  ++external_writes_;
  obstacles_ |= external_write;
}

void Tracked_storage::end_external_write()
{
  Change const change(*this);
  if (--external_writes_ == 0)
    obstacles_ &= ~external_write;
}

// Transfers.

void Tracked_storage::upload(Byte_set const& bytes, char const* reason, bool is_recorded)
{
  if (bytes.empty())
    return;
  auto& queue = this_thread().queue();
  if (!transfers_in_place())
    queue.upload(*device_memory, bytes, host_);
  else if (auto end = queue.start_upload(*device_memory, bytes, host_))
    transfer_ = std::move(end);
  count_transfer(Side::device, bytes.bytes(), reason);
  if (is_recorded)
    residency_.mark_copied(Side::device, bytes);
}

void Tracked_storage::download(Byte_set const& bytes, char const* reason)
{
  if (bytes.empty())
    return;
  auto& queue = this_thread().queue();
  if (!transfers_in_place())
    queue.download(*device_memory, bytes, host_);
  else if (auto const end = queue.start_download(*device_memory, bytes, host_))
    end->wait();
  count_transfer(Side::host, bytes.bytes(), reason);
  if (exposure() == Exposure::to_writes)
    residency_.mark_written(Side::host, bytes);
  else
    residency_.mark_copied(Side::host, bytes);
}

void Tracked_storage::count_transfer(Side to, std::int64_t bytes, char const* reason)
{
  if (!is_shared())
    report_transfer(to == Side::device ? Direction::upload : Direction::download, bytes,
                    device().name(), reason);
}

} // namespace vsip::impl
