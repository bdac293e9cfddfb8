#include "runtime/submit.hpp"

#include "ir/canonicalise.hpp"
#include "ir/overlap.hpp"
#include "ir/types.hpp"
#include "runtime/choose_side.hpp"
#include "runtime/exposure.hpp"
#include "runtime/thread_state.hpp"
#include "schedule/fusion.hpp"

#include <vsip/impl/errors.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <list>

namespace vsip::impl
{
namespace
{

void require_available(char const* call, Access const& access)
{
  if (access.operand.storage->state() & Storage::released)
    throw std::logic_error(fmt::format("{}: the {} of size {} is on a released block. {}",
                                       qualified(call), access.writes ? "output" : "input",
                                       to_string(access.shape), cure_for_released));
  if (access.operand.storage->state() & Storage::external_write)
    Tracked_storage::of(*access.operand.storage).require_usable();
}

/// Asking may start the device, which light work is not worth.
bool is_bound_for_device(Task const& task)
{
  auto const backend = this_thread().backend();
  return task.shape().count() != 0 &&
         (backend == clvsip::Backend::opencl || workload_of(task).is_heavy) &&
         choose_side(task, backend).side == Side::device;
}

} // namespace

Temporary::Temporary(Type type, Shape const& shape)
  : storage_(create_temporary_storage(shape, size_of(type))),
    region_{packed_operand(storage_.get(), type, shape), shape}, load_(Token::of(region_.operand))
{}

void submit(char const* call, Task task)
{
  for_each_access(task, [&](Access const& access) { require_available(call, access); });
  if (task.shape().count() == 0)
    return;

  if (has_hazard(task))
  {
    auto& last = task.stages.back();
    std::list<std::pair<Operand, Temporary>> detours;
    for (auto& store : last.stores)
      store.target = detours.emplace_back(store.target, Temporary(store.target.type, last.shape))
                         .second.region()
                         .operand;
    submit(call, std::move(task));
    for (auto const& [target, result] : detours)
      submit(call, map_task(target, result.formula()));
    return;
  }

  Fork_guard const guard; // so that each lock on the way need not enter one
  auto& thread = this_thread();
  auto const shadows = read_from_shadows(task, thread.backend());
  for_each_access(task, [&](Access const& access) {
    bound_residency(*access.operand.storage);
    flush_before(*access.operand.storage, access.writes ? Use::write : Use::read, &thread.chain);
  });
  thread.chain.add(std::move(task), thread.backend());
}

void prepare(Task task)
{
  Fork_guard const guard;
  if (!is_bound_for_device(task))
    return;
  auto& thread = this_thread();
  canonicalise(task);
  try
  {
    if (!device().refusal(task))
      thread.queue().prepare(task);
  }
  catch (Device_error const&)
  {
    // Under `auto`, running the task meets the same failure, reports it and uses the CPU.
    if (thread.backend() == clvsip::Backend::opencl)
      throw;
  }
}

} // namespace vsip::impl
