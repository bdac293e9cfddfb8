#include "runtime/execute.hpp"

#include "core/arrange.hpp"
#include "core/monitor.hpp"
#include "runtime/thread_state.hpp"
#include "runtime/tracked_storage.hpp"

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

bool touches_pinned_storage(Task const& task)
{
  bool touches = false;
  for_each_access(task, [&](Access const& access) {
    touches |= Tracked_storage::of(*access.operand.storage).is_pinned();
  });
  return touches;
}

void bring(Access const& access, Side side)
{
  Tracked_storage::of(*access.operand.storage)
      .make_ready(side, !overwrites_storage(access),
                  access.writes ? "a task writes part of it" : "a task reads it");
}

void run_on(Side side, Task const& task, char const* reason)
{
  for_each_access(task, [&](Access const& access) { bring(access, side); });

  trace([&] {
    return side == Side::host
               ? fmt::format("run {} on the CPU backend: {}", describe(task), reason)
               : fmt::format("launch {} on {}: {}", describe(task), device().name(), reason);
  });
  if (side == Side::host)
    run_on_host(task);
  else
    this_thread().queue().run(task);

  bool const large = is_large(task.shape().count());
  for_each_access(task, [&](Access const& access) {
    auto& storage = Tracked_storage::of(*access.operand.storage);
    if (access.writes)
      storage.mark_written(side);
    else
      storage.mark_consumed(side, large);
  });
}

/// Returns why the device did not run the task, if it did not.
std::optional<std::string> try_device(Task const& task, char const* reason)
{
  if (touches_pinned_storage(task))
    return "a writable dda::Data is open on one of its blocks";
  for (bool trimmed = false;; trimmed = true)
    try
    {
      auto refusal = device().refusal(task);
      if (!refusal)
        run_on(Side::device, task, reason);
      return refusal;
    }
    catch (Device_error const& error)
    {
      if (error.cause() == Device_error::Cause::interrupted)
        throw;
      if (error.cause() != Device_error::Cause::no_memory || trimmed)
        return error.what();
      device().trim();
    }
}

} // namespace

bool may_stay_pending(Task const& task, Side side)
{
  bool may = !task.core<Reduce_core>() && settings().fusion && !touches_pinned_storage(task);
  for_each_access(task, [&](Access const& access) {
    if (!may || !Tracked_storage::of(*access.operand.storage).is_in_users_memory())
      return;
    try
    {
      may = side == Side::device;
      if (may)
        bring(access, side);
    }
    catch (std::runtime_error const&)
    {
      may = false; // execute() meets the failure again, and handles it
    }
  });
  return may;
}

void execute(Task& task, Placement placement)
{
  arrange(task);
  if (placement.side == Side::host)
    return run_on(Side::host, task, placement.reason);

  if (auto const failure = try_device(task, placement.reason))
  {
    ++counters.fallbacks;
    trace([&] {
      return fmt::format("fallback {} to the CPU backend: {}", describe(task), *failure);
    });
    run_on(Side::host, task, "fallback");
  }
}

} // namespace vsip::impl
