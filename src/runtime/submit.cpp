#include "runtime/submit.hpp"

#include "core/arrange.hpp"
#include "core/fusion.hpp"
#include "core/overlap.hpp"
#include "core/types.hpp"
#include "runtime/thread_state.hpp"

#include <vsip/impl/errors.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <limits>

// Null unless the program uses OpenMP.
extern "C" [[gnu::weak]] int omp_in_parallel();

namespace vsip::impl
{
namespace
{

void require_admitted(char const* call, Access const& access)
{
  if (access.operand.storage->state() & Storage::released)
    throw std::logic_error(fmt::format("vsip::{}: the {} of size {} is on a released block. {}",
                                       call, access.writes ? "output" : "input",
                                       to_string(access.shape), cure_for_released));
}

Placement_facts facts_of(Task const& task)
{
  Placement_facts facts{.elements = elements_of(task),
                        .arithmetic = arithmetic_of(task),
                        .host_passes = std::numeric_limits<unsigned>::max()};
  bool const in_parallel = omp_in_parallel && omp_in_parallel();
  for_each_access(task, [&](Access const& access) {
    auto& storage = Tracked_storage::of(*access.operand.storage);
    auto const where = storage.whereabouts();
    facts.may_share_a_block |= in_parallel && !covers_storage(access.operand, access.shape);
    facts.has_inputs |= !access.writes;
    facts.output_feeds_device |= access.writes && where.last_consumed_on_device;
    if (!where.only_on || overwrites_storage(access))
      return;
    if (where.only_on == Side::device)
      facts.bytes_only_on_device += storage.bytes();
    else
    {
      facts.bytes_only_on_host += storage.bytes();
      if (!access.writes)
        facts.host_passes = std::min(facts.host_passes, where.host_passes);
    }
  });
  return facts;
}

Placement placement_of(Task const& task, clvsip::Backend backend)
{
  if (backend == clvsip::Backend::cpu)
    return {Side::host, "the backend is cpu"};
  auto const wish = backend == clvsip::Backend::opencl
                        ? Placement{Side::device, "the backend is opencl"}
                        : place(facts_of(task));
  // Only now ask for a device, so that small work never starts OpenCL. The data may be on one that
  // `auto` would not pick; it then comes back.
  if (wish.side == Side::device && !device_for(backend))
    return {Side::host, "there is no GPU"};
  return wish;
}

} // namespace

Temporary::Temporary(Type type, Shape const& shape)
  : storage_(create_temporary_storage(shape, size_of(type))),
    region_{packed_operand(storage_.get(), type, shape), shape}, load_(Token::of(region_.operand))
{}

void submit(char const* call, Task task)
{
  for_each_access(task, [&](Access const& access) { require_admitted(call, access); });
  if (task.shape().count() == 0)
    return;

  if (has_hazard(task))
  {
    auto& last = task.passes.back();
    auto const target = last.stores.back().target;
    Temporary const result(target.type, last.shape);
    last.stores.back().target = result.region().operand;
    submit(call, std::move(task));
    return submit(call, map_task(target, result.formula()));
  }

  auto& thread = this_thread();
  for_each_access(task, [&](Access const& access) {
    settle(*access.operand.storage, access.writes ? Use::write : Use::read, &thread.chain);
  });
  auto const placement = placement_of(task, thread.backend());
  thread.chain.add(std::move(task), placement);
}

void prepare(Task task)
{
  auto& thread = this_thread();
  if (task.shape().count() == 0 || placement_of(task, thread.backend()).side != Side::device)
    return;
  arrange(task);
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
