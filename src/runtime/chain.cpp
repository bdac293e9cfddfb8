#include "runtime/chain.hpp"

#include "core/fusion.hpp"
#include "runtime/execute.hpp"

#include <algorithm>

namespace vsip::impl
{

void Chain::add(Task task, Placement placement)
{
  std::scoped_lock const lock(mutex_);
  auto fused =
      pending_ && placement.side == placement_.side ? extend(*pending_, task) : std::nullopt;
  if (!fused)
  {
    launch_locked();
    placement_ = placement;
  }
  hold_storages_of(task, placement.side);
  pending_ = fused ? std::move(*fused) : Pending{std::move(task)};
  if (!may_stay_pending(pending_->task, placement.side))
    launch_locked();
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
      execute(*fill, placement_);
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

void Chain::hold_storages_of(Task const& task, Side side)
{
  for_each_access(task, [&](Access const& access) {
    auto& storage = *access.operand.storage;
    if (std::ranges::find(storages_, &storage, &Storage_ref::get) == storages_.end())
      storages_.emplace_back(storage);
    Tracked_storage::of(storage).add_pending(*this, access.writes ? Use::write : Use::read, side);
  });
}

void Chain::drop_storages() noexcept
{
  for (auto const& storage : storages_)
    Tracked_storage::of(*storage).remove_pending(*this);
  storages_.clear();
}

void settle(Storage& storage, Use use, Chain const* spared)
{
  for (auto* chain : Tracked_storage::of(storage).chains_before(use))
    if (chain != spared)
      chain->launch();
}

} // namespace vsip::impl
