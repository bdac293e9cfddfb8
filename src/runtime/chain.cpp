#include "runtime/chain.hpp"

#include "runtime/choose_side.hpp"
#include "schedule/fusion.hpp"

#include <algorithm>

namespace vsip::impl
{

void Chain::add(Task task, clvsip::Backend backend)
{
  std::scoped_lock const lock(mutex_);
  // The side is chosen afresh for the fused whole, so a cheap statement follows the work it feeds.
  auto fused = pending_ && backend == backend_ ? extend(*pending_, task) : std::nullopt;
  auto placement = fused ? std::optional(choose_side(fused->task, backend)) : std::nullopt;
  if (!placement || (placement->side == Side::host ? waiting_ == Waiting::for_device_only
                                                   : !device_bears_joining(task)))
  {
    fused.reset();
    launch_locked();
    placement = choose_side(task, backend);
  }
  if (placement->side == Side::device)
    check_user_functions(fused ? fused->task : task);

  hold_storages_of(task);
  pending_ = fused ? std::move(*fused) : Pending{std::move(task)};
  backend_ = backend;
  placement_ = *placement;
  waiting_ = prepare_to_wait(pending_->task, placement_.side);
  if (waiting_ == Waiting::not_at_all)
    launch_locked();
}

bool Chain::device_bears_joining(Task const& task) const
{
  auto const& chosen = device_for(backend_);
  if (!chosen->has_double && uses_double(task) != uses_double(pending_->task))
    return false;
  // One task's storages must all be there at once. A quarter is left for scratch and tables.
  std::size_t held = 0;
  for (auto const& storage : storages_)
    held += storage->bytes();
  std::size_t added = 0;
  for (auto const& role : roles_in(task))
    if (std::ranges::find(storages_, role.storage, &Storage_ref::get) == storages_.end())
      added += role.storage->bytes();
  return added == 0 || held + added <= chosen->memory_bytes / 4 * 3;
}

void Chain::launch()
{
  std::scoped_lock const lock(mutex_);
  launch_locked();
}

void Chain::launch_locked()
{
  if (!pending_)
    return;
  auto task = std::move(pending_->task);
  auto fill = std::move(pending_->fill);
  pending_.reset();
  drop_unseen_stores(task, [&](Storage const& storage) {
    return std::ranges::find(storages_, &storage, &Storage_ref::get)->is_sole_owner();
  });
  try
  {
    if (fill)
      execute(*fill, {placement_.side, placement_.reason});
    execute(task, placement_);
  }
  catch (...)
  {
    for_each_access(task, [](Access const& access) {
      if (access.writes)
        Tracked_storage::of(*access.operand.storage).mark_lost();
    });
    drop_storages();
    throw;
  }
  drop_storages();
}

void Chain::hold_storages_of(Task const& task)
{
  for_each_access(task, [&](Access const& access) {
    auto& storage = *access.operand.storage;
    if (std::ranges::find(storages_, &storage, &Storage_ref::get) == storages_.end())
      storages_.emplace_back(storage);
    Tracked_storage::of(storage).add_pending(*this, access.writes ? Use::write : Use::read);
  });
}

void Chain::drop_storages() noexcept
{
  for (auto const& storage : storages_)
    Tracked_storage::of(*storage).remove_pending(*this);
  storages_.clear();
}

void flush_before(Storage& storage, Use use, Chain const* spared)
{
  for (auto* chain : Tracked_storage::of(storage).chains_before(use))
    if (chain != spared)
      chain->launch();
}

void bound_residency(Storage& storage)
{
  if ((storage.state() & Storage::fragmented) == 0)
    return;
  flush_before(storage, Use::write);
  Tracked_storage::of(storage).defragment();
}

} // namespace vsip::impl
