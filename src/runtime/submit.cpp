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

/// Throws std::invalid_argument if the device form of a user's function does not build.
void check_user_functions(Task const& task, clvsip::Backend backend)
{
  auto const functions = user_functions_in(task);
  if (functions.empty() || !device_for(workload_of(task), backend))
    return;
  try
  {
    for (auto const* function : functions)
      device().check(*function);
  }
  catch (Device_error const&)
  {
    return; // no fault of the function's: the launch meets the failure again
  }
}

} // namespace

Temporary::Temporary(Type type, Shape const& shape)
  : storage_(create_temporary_storage(shape, size_of(type))),
    region_{packed_operand(storage_.get(), type, shape), shape}, load_(Token::of(region_.operand))
{}

void split_at_hazard(Task task, std::function<void(Task)> const& take)
{
  if (task.reads() == Reads::in_turn || !has_hazard(task))
    return take(std::move(task));
  auto& last = task.stages.back();
  std::list<std::pair<Operand, Temporary>> detours;
  for (auto& store : last.stores)
    store.target = detours.emplace_back(store.target, Temporary(store.target.type, last.shape))
                       .second.region()
                       .operand;
  take(std::move(task));
  for (auto const& [target, result] : detours)
    take(map_task(target, result.formula()));
}

void submit(char const* call, Task task)
{
  for_each_access(task, [&](Access const& access) { require_available(call, access); });
  if (task.shape().count() == 0)
    return;

  Fork_guard const guard; // so that each lock on the way need not enter one
  auto& thread = this_thread();
  if (thread.backend() == clvsip::Backend::opencl)
    device_for(thread.backend()); // or it throws
  check_user_functions(task, thread.backend());
  if (thread.tape.record(call, task, thread.backend()))
    return;

  split_at_hazard(std::move(task), [&](Task part) {
    auto const shadows = read_from_shadows(part, thread.backend());
    for_each_access(part, [&](Access const& access) {
      bound_residency(*access.operand.storage);
      flush_before(*access.operand.storage, access.writes ? Use::write : Use::read, &thread.window);
    });
    thread.window.record(call, std::move(part), thread.backend());
  });
}

void prepare(Task task)
{
  Fork_guard const guard;
  auto& thread = this_thread();
  if (task.shape().count() == 0 || !is_bound_for_device(workload_of(task), thread.backend()))
    return;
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
