#include "backends/opencl/repeated_launches.hpp"

#include <boost/container_hash/hash.hpp>

#include <algorithm>

namespace vsip::impl::opencl
{
namespace
{

/// These are planned from the task's own values alone. A stencil's plan, for one, is not.
bool is_map_or_transform(Task const& task) { return task.primitives.empty() || task.transform(); }

/// Of what usually tells such tasks apart.
std::size_t hash_of(Task const& task)
{
  std::size_t hash = 0;
  auto const add = [&](auto... values) { (boost::hash_combine(hash, values), ...); };
  for_each_operand(task, [&](Operand const& operand) {
    add(operand.storage, operand.offset, operand.stride[0]);
  });
  for (auto const& stage : task.stages)
  {
    add(stage.shape.count());
    for (auto const& node : stage.nodes)
      add(node.op);
  }
  for (auto const& primitive : task.primitives)
    add(std::get<primitive::Fft>(primitive).kind);
  return hash;
}

void copy_constants(Task const& from, Task& to)
{
  for (std::size_t n = 0; n != std::min(from.stages.size(), to.stages.size()); ++n)
    to.stages[n].constants = from.stages[n].constants;
  if (from.padding && to.padding)
    to.padding->constants = from.padding->constants;
}

} // namespace

Launcher::Launch const* Repeated_launches::find(Task const& task)
{
  if (!is_map_or_transform(task))
    return nullptr;
  auto const hash = hash_of(task);
  auto& slot = slots_[hash % slots_.size()];
  bool const has_come_before = std::exchange(slot.last_hash, hash) == hash;
  if (slot.kept)
  {
    copy_constants(task, slot.kept->task);
    if (slot.kept->task == task)
    {
      codegen::rebind_constants(slot.kept->launch.plan);
      return &slot.kept->launch;
    }
  }
  if (!has_come_before)
    return nullptr;

  auto kept = std::make_unique<Kept>(Kept{task});
  kept->launch = launcher_.build(kept->task);
  slot.kept = std::move(kept);
  return &slot.kept->launch;
}

} // namespace vsip::impl::opencl
