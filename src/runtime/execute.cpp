#include "runtime/execute.hpp"

#include "runtime/memory/tracked_storage.hpp"
#include "runtime/thread_state.hpp"
#include "support/profile.hpp"
#include "support/trace.hpp"

#include <vsip/impl/errors.hpp>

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

void execute_on_host(Task const& task, Roles const& roles, char const* reason, bool was_weighed)
{
  with_retry([&] {
    for (auto const& role : roles)
      make_resident(role, Side::host);
  });
  trace([&] { return fmt::format("run {} on the CPU backend: {}", describe(task), reason); });
  for (auto const& role : roles)
    role.storage->mark_run(Side::host, role, was_weighed);
  profile::timed([&] { return profile::Activity{"cpu", describe(task)}; },
                 [&] { run_on_host(task); });
}

void launch(Routine::Call& call, Roles const& roles, char const* reason)
{
  for (auto const& role : roles)
    make_resident(role, Side::device);
  trace([&] {
    return fmt::format("launch {} on {}: {}", describe(call.task), device().name(), reason);
  });
  this_thread().queue().run(call.task, call.plan);
}

class Device_pins
{
public:
  explicit Device_pins(Roles const& roles) : roles_(roles)
  {
    for (auto const& role : roles)
      role.storage->pin_on_device();
  }

  ~Device_pins()
  {
    for (auto const& role : roles_)
      role.storage->unpin_on_device();
  }

  Device_pins(Device_pins const&) = delete;
  Device_pins& operator=(Device_pins const&) = delete;

private:
  Roles const& roles_;
};

/// Returns why the device did not run the task, if it did not.
std::optional<std::string> try_device(Routine::Call& call, Roles const& roles,
                                      Placement const& placement, bool was_weighed)
{
  auto const& task = call.task;
  // Asked before as well as after, because another thread may download what a failed kernel left.
  bool const had_inputs = host_has_overwritten_inputs(roles);
  try
  {
    auto refusal = device().refusal(task);
    if (!refusal)
    {
      require_fit(roles);
      Device_pins const pins(roles);
      making_room([&] { launch(call, roles, placement.reason); });
      for (auto const& role : roles)
        role.storage->mark_run(Side::device, role, was_weighed);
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
    if (error.cause() == Device_error::Cause::wrong_answer && placement.is_forced)
      throw;
    if (error.cause() == Device_error::Cause::too_large)
      ++counters.fallbacks_for_size;
    return error.what();
  }
}

} // namespace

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

void execute(Routine::Call& call, Placement const& placement, bool was_weighed)
{
  auto const& task = call.task;
  auto const roles = roles_in(task);
  if (call.obstacle)
    trace([&] {
      return fmt::format("keep {} apart from a statement whose result it reads: {}", describe(task),
                         call.obstacle);
    });
  if (placement.side == Side::host)
    return execute_on_host(task, roles, placement.reason, was_weighed);

  if (auto const failure = try_device(call, roles, placement, was_weighed))
  {
    ++counters.fallbacks;
    trace([&] {
      return fmt::format("fallback {} to the CPU backend: {}", describe(task), *failure);
    });
    return execute_on_host(task, roles, "fallback", was_weighed);
  }
  for (auto const& role : roles)
    with_retry([&] { role.storage->return_to_host(role.written); });
}

void rethrow_from(char const* call)
{
  auto const explained = [&](std::exception const& error) {
    return fmt::format("{}\nThat happened when {} ran, with any statements that had fused with it. "
                       "The blocks that they write are lost, and so are those of statements that "
                       "had to follow. If a later call throws this, that call has done nothing.",
                       error.what(), qualified(call));
  };
  try
  {
    throw;
  }
  catch (Device_error const& error)
  {
    throw Device_error(error.cause(), explained(error));
  }
  catch (computation_error const& error)
  {
    throw computation_error(explained(error));
  }
}

} // namespace vsip::impl
