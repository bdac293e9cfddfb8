#include "runtime/exposure.hpp"

#include "runtime/choose_side.hpp"
#include "runtime/memory/tracked_storage.hpp"
#include "support/trace.hpp"

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

// The greatest share of a statement's time on the host that comparing its inputs may take. Without
// a device, all that a shadow gains is fusion.
constexpr double share_for_device = 0.5;
constexpr double share_for_host = 0.1;
constexpr double nanoseconds_to_compare_a_byte = 0.025;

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

bool is_exposed(Statement const& statement)
{
  for (auto slot = statement.form->slots.begin(); auto const& base : statement.bases)
    if (auto const& storage = Tracked_storage::of(*base.storage);
        storage.exposure() >= (slot++->is_written ? Exposure::to_reads : Exposure::to_writes))
    {
      if (storage.references() != Exposure::none)
        trace_references("a statement cannot wait", storage);
      return true;
    }
  return false;
}

std::vector<Storage_ref> read_from_shadows(Task& task, clvsip::Backend backend)
{
  std::vector<Storage_ref> shadows;
  bool has_references = false;
  for_each_access(task, [&](Access const& access) {
    has_references |= may_read_shadow(task, *access.operand.storage);
  });
  if (!has_references)
    return shadows;

  auto const work = workload_of(task);
  auto const share = device_for(work, backend) ? share_for_device : share_for_host;
  auto const repays = [&](Footprint const& part) {
    return backend == clvsip::Backend::opencl ||
           (!work.is_small && nanoseconds_to_compare_a_byte * static_cast<double>(part.bytes()) <=
                                  share * work.nanoseconds_on_a_core);
  };
  for (auto const& role : roles_in(task))
    if (may_read_shadow(task, *role.storage) && repays(role.needed))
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
