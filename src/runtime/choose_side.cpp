#include "runtime/choose_side.hpp"

#include "ir/overlap.hpp"
#include "runtime/memory/tracked_storage.hpp"
#include "runtime/tuning.hpp"

#include <algorithm>
#include <cmath>

// Null unless the program uses OpenMP.
extern "C" [[gnu::weak]] int omp_in_parallel();

namespace vsip::impl
{
namespace
{

/// All that a task does to one storage.
struct Role
{
  Tracked_storage* storage;
  bool is_written = false;
  bool needs_values = false;
};

auto roles_in(Task const& task)
{
  boost::container::small_vector<Role, 6> roles;
  for_each_access(task, [&](Access const& access) {
    auto* const storage = &Tracked_storage::of(*access.operand.storage);
    auto const known = std::ranges::find(roles, storage, &Role::storage);
    auto& role = known == roles.end() ? roles.emplace_back(Role{storage}) : *known;
    role.is_written |= access.writes;
    role.needs_values |= !overwrites_storage(access);
  });
  return roles;
}

/// Whether later statements of the task have taken up all that it writes there.
bool is_consumed(Task const& task, Storage const* storage)
{
  bool consumed = false;
  bool left = false;
  for_each_stage(task, [&](Stage const& stage, int) {
    for (auto const& store : stage.stores)
      if (store.target.storage == storage)
        (store.consumed ? consumed : left) = true;
  });
  return consumed && !left;
}

Task_facts facts_of(Task const& task)
{
  Task_facts facts{.work = workload_of(task), .is_reduction = task.reduction() != nullptr};
  for (auto const& role : roles_in(task))
  {
    auto& storage = facts.storages.emplace_back(role.storage->facts());
    storage.is_input = role.needs_values;
    storage.is_output = role.is_written && !is_consumed(task, role.storage);
  }
  return facts;
}

/// A transfer moves a whole block, so it would race with the threads that write its other parts.
bool may_share_a_block(Task const& task)
{
  bool may = false;
  if (omp_in_parallel && omp_in_parallel())
    for_each_access(
        task, [&](Access const& access) { may |= !covers_storage(access.operand, access.shape); });
  return may;
}

} // namespace

Placement choose_side(Task const& task, clvsip::Backend backend)
{
  if (backend == clvsip::Backend::cpu)
    return {Side::host, "the backend is cpu"};
  if (backend == clvsip::Backend::opencl)
  {
    device_for(backend);
    return {Side::device, "the backend is opencl"};
  }
  if (may_share_a_block(task))
    return {Side::host, "other threads may be using other parts of its blocks"};
  auto const facts = facts_of(task);
  if (!may_want_device(facts, device_is_started()))
    return {Side::host, "small work", Usage_sample{0, 0}};
  // The data may be on a device that `auto` would not pick; it then comes back.
  auto const& chosen = device_for(backend);
  return chosen ? place(facts, tuning_for(*chosen).rates)
                : Placement{Side::host, "there is no GPU"};
}

bool must_stay_on_host(std::int64_t elements, clvsip::Backend backend)
{
  return backend == clvsip::Backend::cpu || (elements >= small_elements && !device_for(backend));
}

void record_run(Task const& task, Side side, std::optional<Usage_sample> const& sample)
{
  auto const roles = roles_in(task);
  std::optional<double> least;
  for (auto const& role : roles)
    if (role.needs_values)
    {
      auto const affinity = role.storage->mark_used(side, sample, role.is_written);
      least = least && std::abs(*least) < std::abs(affinity) ? *least : affinity;
    }
  for (auto const& role : roles)
    if (role.is_written)
      role.storage->mark_written(side, sample ? std::optional(least.value_or(0)) : std::nullopt);
}

} // namespace vsip::impl
