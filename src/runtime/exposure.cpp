#include "runtime/exposure.hpp"

#include "ir/types.hpp"
#include "runtime/choose_side.hpp"
#include "runtime/execute.hpp"
#include "runtime/memory/tracked_storage.hpp"
#include "support/trace.hpp"

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

/// A snapshot starts on such a boundary, so that its kernel's loads stay aligned.
constexpr std::int64_t snapshot_alignment = 256;

Tracked_storage& storage_of(Access const& access)
{
  return Tracked_storage::of(*access.operand.storage);
}

bool is_seen(Access const& access)
{
  return storage_of(access).exposure() >=
         (access.writes ? Exposure::to_reads : Exposure::to_writes);
}

/// A primitive's own operands cannot be redirected. Nor has a pinned storage all values on the
/// host.
bool snapshots_would_free(Task const& task)
{
  bool any = false;
  bool all = true;
  for_each_access(task, [&](Access const& access) {
    if (!is_seen(access))
      return;
    any = true;
    all &= !access.writes && access.stage >= 0 && storage_of(access).host_for(Host_use::reference);
  });
  return any && all;
}

void trace_references(char const* effect, Storage const& storage)
{
  trace([&] {
    return fmt::format("{}: a reference from () may point into a block of {} bytes. Call "
                       "clvsip::end_references(view) once none is in use.",
                       effect, storage.bytes());
  });
}

} // namespace

bool is_exposed(Task const& task)
{
  Tracked_storage const* exposed = nullptr;
  for_each_access(task, [&](Access const& access) {
    if (!exposed && is_seen(access))
      exposed = &storage_of(access);
  });
  if (exposed && exposed->references() != Exposure::none)
    trace_references("a statement cannot wait", *exposed);
  return exposed != nullptr;
}

std::vector<Storage_ref> take_snapshots(Task& task, clvsip::Backend backend)
{
  std::vector<Storage_ref> snapshots;
  if (!snapshots_would_free(task) || task.reduction() || !settings().fusion ||
      choose_side(task, backend).side == Side::host)
    return snapshots;
  try
  {
    for (auto const& role : device_may_take(task) ? roles_in(task) : Roles())
      if (role.storage->host_for(Host_use::reference) && role.written.empty())
      {
        trace_references("a statement copies its input", *role.storage);
        auto const bytes = role.needed.set();
        auto const origin = bytes.bounds().begin / snapshot_alignment * snapshot_alignment;
        auto* const copy = snapshots.emplace_back(role.storage->snapshot(bytes, origin)).get();
        for_each_operand(task, [&](Operand& load) {
          if (load.storage == role.storage)
            load = {copy, load.type, load.offset - origin / size_of(load.type), load.stride};
        });
      }
  }
  catch (Device_error const&)
  {
    return snapshots; // the task is still exposed, and so runs at once
  }
  return snapshots;
}

} // namespace vsip::impl
