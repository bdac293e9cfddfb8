#include "runtime/choose_side.hpp"

#include "runtime/memory/tracked_storage.hpp"
#include "runtime/tuning.hpp"

#include <algorithm>
#include <cmath>

namespace vsip::impl
{
namespace
{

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
    auto& storage = facts.storages.emplace_back(role.storage->facts(role));
    storage.is_input = !role.needed.empty();
    storage.is_output = !role.written.empty() && !is_consumed(task, role.storage);
  }
  return facts;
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

void record_run(Roles const& roles, Side side, std::optional<Usage_sample> const& sample)
{
  std::optional<double> least;
  for (auto const& role : roles)
    if (!role.needed.empty())
    {
      auto const affinity = role.storage->mark_used(side, role, sample);
      least = least && std::abs(*least) < std::abs(affinity) ? *least : affinity;
    }
  for (auto const& role : roles)
    if (!role.written.empty())
      role.storage->mark_written(side, role.written,
                                 sample ? std::optional(least.value_or(0)) : std::nullopt);
}

} // namespace vsip::impl
