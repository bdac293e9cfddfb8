#include "runtime/execute.hpp"

#include "ir/canonicalise.hpp"
#include "runtime/choose_side.hpp"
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

bool touches_pinned_storage(Task const& task)
{
  bool touches = false;
  for_each_access(task, [&](Access const& access) {
    touches |= Tracked_storage::of(*access.operand.storage).is_pinned_on_host();
  });
  return touches;
}

bool host_has_own_inputs(Task const& task)
{
  bool has = true;
  for_each_access(task, [&](Access const& access) {
    has &= access.writes || Tracked_storage::of(*access.operand.storage).has_values_off_device();
  });
  return has;
}

void make_resident(Access const& access, Side side)
{
  auto const need = !access.writes               ? Need::read
                    : overwrites_storage(access) ? Need::overwrite
                                                 : Need::update;
  Tracked_storage::of(*access.operand.storage)
      .make_ready(side, need, access.writes ? "a task writes part of it" : "a task reads it");
}

void make_all_resident(Task const& task, Side side)
{
  for_each_access(task, [&](Access const& access) { make_resident(access, side); });
}

/// The host has no other side to fall back on, and a program cannot repeat a deferred statement.
/// So a download that is refused gets memory, which a driver may need even for that, and a second
/// try.
void make_all_resident_on_host(Task const& task)
{
  auto const attempt = [&] { making_room([&] { make_all_resident(task, Side::host); }); };
  try
  {
    attempt();
  }
  catch (Device_error const&)
  {
    attempt();
  }
}

void run(Task const& task, Placement const& placement)
{
  auto const side = placement.side;
  auto const* const reason = placement.reason;
  side == Side::host ? make_all_resident_on_host(task) : make_all_resident(task, side);

  trace([&] {
    return side == Side::host
               ? fmt::format("run {} on the CPU backend: {}", describe(task), reason)
               : fmt::format("launch {} on {}: {}", describe(task), device().name(), reason);
  });
  if (side == Side::host)
    profile::timed([&] { return profile::Activity{"cpu", describe(task)}; },
                   [&] { run_on_host(task); });
  else
    this_thread().queue().run(task);
  record_run(task, side, placement.sample);
}

/// Throws, before anything is moved or evicted, if the empty device could not hold the task's
/// blocks.
void require_fit(Task const& task)
{
  std::size_t bytes = 0;
  std::size_t largest_absent = 0;
  for (auto const* storage : storages_in(task))
  {
    bytes += storage->bytes();
    if ((storage->state() & Storage::device_current) == 0)
      largest_absent = std::max(largest_absent, storage->bytes());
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
std::optional<std::string> try_device(Task const& task, Placement const& placement)
{
  if (touches_pinned_storage(task))
    return "a writable dda::Data or a functor holds one of its blocks on the host";
  try
  {
    auto refusal = device().refusal(task);
    if (!refusal)
    {
      require_fit(task);
      making_room([&] { run(task, placement); });
    }
    else if (!device().info().has_double && uses_double(task))
      ++counters.fallbacks_for_double;
    return refusal;
  }
  catch (Device_error const& error)
  {
    if (error.cause() == Device_error::Cause::interrupted && !host_has_own_inputs(task))
      throw;
    if (error.cause() == Device_error::Cause::too_large)
      ++counters.fallbacks_for_size;
    return error.what();
  }
}

} // namespace

boost::container::small_vector<Storage const*, 8> storages_in(Task const& task)
{
  boost::container::small_vector<Storage const*, 8> storages;
  for_each_access(task, [&](Access const& access) {
    if (std::ranges::count(storages, access.operand.storage) == 0)
      storages.push_back(access.operand.storage);
  });
  return storages;
}

Waiting prepare_to_wait(Task const& task, Side side)
{
  if (task.reduction() || !settings().fusion || touches_pinned_storage(task))
    return Waiting::not_at_all;
  auto waiting = Waiting::for_either_side;
  for_each_access(task, [&](Access const& access) {
    if (waiting == Waiting::not_at_all ||
        !Tracked_storage::of(*access.operand.storage).may_lose_host_memory())
      return;
    try
    {
      bool const is_for_device = side == Side::device && device_is_usable() &&
                                 (device().info().has_double || !uses_double(task));
      waiting = is_for_device ? Waiting::for_device_only : Waiting::not_at_all;
      if (!is_for_device)
        return;
      require_fit(task);
      make_resident(access, side);
    }
    catch (std::runtime_error const&)
    {
      waiting = Waiting::not_at_all; // execute() meets the failure again, and handles it
    }
  });
  return waiting;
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
  if (placement.side == Side::host)
    return run(task, placement);

  if (auto const failure = try_device(task, placement))
  {
    ++counters.fallbacks;
    trace([&] {
      return fmt::format("fallback {} to the CPU backend: {}", describe(task), *failure);
    });
    run(task, {Side::host, "fallback"});
  }
}

} // namespace vsip::impl
