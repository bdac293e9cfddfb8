#include "runtime/exposure.hpp"

#include "runtime/choose_side.hpp"
#include "runtime/memory/tracked_storage.hpp"
#include "support/trace.hpp"

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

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
bool may_read_shadow(Task const& task, Storage const& storage)
{
  bool may = storage.host_for(Host_use::reference) != nullptr;
  if (may)
    for_each_access(task, [&](Access const& access) {
      may &= access.operand.storage != &storage || (!access.writes && access.stage >= 0);
    });
  return may;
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

std::vector<Storage_ref> read_from_shadows(Task& task, clvsip::Backend backend)
{
  std::vector<Storage_ref> shadows;
  bool has_references = false;
  for_each_access(task, [&](Access const& access) {
    has_references |= may_read_shadow(task, *access.operand.storage);
  });
  if (!has_references || choose_side(task, backend).side == Side::host)
    return shadows;
  for (auto const& role : roles_in(task))
    if (may_read_shadow(task, *role.storage))
    {
      trace_references("a statement checks its input for changes", *role.storage);
      shadows.push_back(role.storage->shadow()->refreshed(role.needed, role.storage->host()));
      for_each_operand(task, [&](Operand& load) {
        if (load.storage == role.storage)
          load.storage = shadows.back().get();
      });
    }
  return shadows;
}

} // namespace vsip::impl
