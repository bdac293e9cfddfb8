#include "runtime/execute.hpp"

#include "ir/canonicalise.hpp"
#include "runtime/choose_side.hpp"
#include "runtime/exposure.hpp"
#include "runtime/memory/tracked_storage.hpp"
#include "runtime/thread_state.hpp"
#include "support/profile.hpp"
#include "support/trace.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace vsip::impl
{
namespace
{

bool host_has_overwritten_inputs(Roles const& roles)
{
  return std::ranges::all_of(roles, [](Role const& role) {
    return role.written.empty() || role.needed.empty() ||
           role.storage->has_values_off_device(role.needed);
  });
}

void make_resident(Role const& role, Side side)
{
  role.storage->make_ready(side, role, "a task reads it");
}

/// For downloads that have no other side to fall back on: a program cannot repeat a deferred
/// statement. One that is refused gets memory, which a driver may need even for that, and a second
/// try.
void with_retry(auto const& downloads)
{
  try
  {
    making_room(downloads);
  }
  catch (Device_error const&)
  {
    making_room(downloads);
  }
}

void execute_on_host(Task const& task, Roles const& roles, Placement const& placement)
{
  with_retry([&] {
    for (auto const& role : roles)
      make_resident(role, Side::host);
  });
  trace([&] {
    return fmt::format("run {} on the CPU backend: {}", describe(task), placement.reason);
  });
  record_run(roles, Side::host, placement.sample);
  profile::timed([&] { return profile::Activity{"cpu", describe(task)}; },
                 [&] { run_on_host(task); });
}

void launch(Task const& task, Roles const& roles, Placement const& placement)
{
  for (auto const& role : roles)
    make_resident(role, Side::device);
  trace([&] {
    return fmt::format("launch {} on {}: {}", describe(task), device().name(), placement.reason);
  });
  this_thread().queue().run(task);
  record_run(roles, Side::device, placement.sample);
}

/// Throws, before anything is moved or evicted, if the empty device could not hold the task's
/// blocks.
void require_fit(Roles const& roles)
{
  std::size_t bytes = 0;
  std::size_t largest_absent = 0;
  for (auto const& role : roles)
  {
    bytes += role.storage->bytes();
    if ((role.storage->state() & (Storage::mirrored | Storage::device_current)) == 0)
      largest_absent = std::max(largest_absent, role.storage->bytes());
  }
  if (auto const limit = device().largest_buffer(); largest_absent > limit)
    throw Device_error(Device_error::Cause::too_large,
                       fmt::format("a block has {} bytes, and the device's largest buffer only {}",
                                   largest_absent, limit));
  if (auto const limit = device().info().memory_bytes; largest_absent != 0 && bytes > limit)
    throw Device_error(
        Device_error::Cause::too_large,
        fmt::format("its blocks have {} bytes, and the device only {}", bytes, limit));
}

/// Returns why the device did not run the task, if it did not.
std::optional<std::string> try_device(Task const& task, Roles const& roles,
                                      Placement const& placement)
{
  // Asked before as well as after, because another thread may download what a failed kernel left.
  bool const had_inputs = host_has_overwritten_inputs(roles);
  try
  {
    auto refusal = device().refusal(task);
    if (!refusal)
    {
      require_fit(roles);
      making_room([&] { launch(task, roles, placement); });
    }
    else if (!device().info().has_double && uses_double(task))
      ++counters.fallbacks_for_double;
    return refusal;
  }
  catch (Device_error const& error)
  {
    if (error.cause() == Device_error::Cause::interrupted &&
        !(had_inputs && host_has_overwritten_inputs(roles)))
      throw;
    if (error.cause() == Device_error::Cause::too_large)
      ++counters.fallbacks_for_size;
    return error.what();
  }
}

} // namespace

Waiting prepare_to_wait(Task const& task, Side side)
{
  if (task.reduction() || !settings().fusion || is_exposed(task))
    return Waiting::not_at_all;
  bool needs_users_memory = false;
  for_each_access(task, [&](Access const& access) {
    needs_users_memory |= Tracked_storage::of(*access.operand.storage).may_lose_host_memory();
  });
  if (!needs_users_memory)
    return Waiting::for_either_side;
  try
  {
    if (side == Side::host || !device_is_usable() ||
        (!device().info().has_double && uses_double(task)))
      return Waiting::not_at_all;
    auto const roles = roles_in(task);
    require_fit(roles);
    for (auto const& role : roles)
      if (role.storage->may_lose_host_memory())
        make_resident(role, side);
    return Waiting::for_device_only;
  }
  catch (std::runtime_error const&)
  {
    return Waiting::not_at_all; // execute() meets the failure again, and handles it
  }
}

void check_user_functions(Task const& task)
{
  for (auto const* function : user_functions_in(task))
    try
    {
      device().check(*function);
    }
    catch (Device_error const&)
    {
      return; // no fault of the function's: execute() meets the failure again
    }
}

void execute(Task& task, Placement const& placement)
{
  canonicalise(task);
  auto const roles = roles_in(task);
  if (placement.side == Side::host)
    return execute_on_host(task, roles, placement);

  if (auto const failure = try_device(task, roles, placement))
  {
    ++counters.fallbacks;
    trace([&] {
      return fmt::format("fallback {} to the CPU backend: {}", describe(task), *failure);
    });
    return execute_on_host(task, roles, {Side::host, "fallback"});
  }
  for (auto const& role : roles)
    with_retry([&] { role.storage->return_to_host(role.written); });
}

} // namespace vsip::impl
