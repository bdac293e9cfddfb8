#include "backends/opencl/repeated_launches.hpp"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <bit>

namespace vsip::impl::opencl
{
namespace
{

/// These are planned from the task's own values alone. A stencil's plan, for one, is not.
bool is_map_or_transform(Task const& task) { return task.cores.empty() || task.core<Fft_core>(); }

/// Of what usually tells such tasks apart.
std::size_t hash_of(Task const& task)
{
  std::size_t hash = 0;
  auto const add = [&](auto... values) { (boost::hash_combine(hash, values), ...); };
  for_each_operand(task, [&](Operand const& operand) {
    add(operand.storage, operand.offset, operand.stride[0]);
  });
  for (auto const& pass : task.passes)
  {
    add(pass.shape.count());
    for (auto const& node : pass.nodes)
      add(node.op);
    for (auto const& constant : pass.constants)
      for (auto const word : std::bit_cast<std::array<std::uint64_t, 2>>(constant.bytes))
        add(word);
  }
  for (auto const& core : task.cores)
    add(std::get<Fft_core>(core).kind);
  return hash;
}

bool are_same(Task const& a, Task const& b)
{
  auto const transform = [](Core const& core) { return std::get<Fft_core>(core); };
  return a.passes == b.passes && a.padding == b.padding && a.statements == b.statements &&
         std::ranges::equal(a.cores, b.cores, {}, transform, transform);
}

} // namespace

Launcher::Launch const* Repeated_launches::find(Task const& task)
{
  if (!is_map_or_transform(task))
    return nullptr;
  auto const hash = hash_of(task);
  auto& slot = slots_[hash % slots_.size()];
  bool const has_come_before = std::exchange(slot.last_hash, hash) == hash;
  if (slot.kept && are_same(slot.kept->task, task))
    return &slot.kept->launch;
  if (!has_come_before)
    return nullptr;

  auto kept = std::make_unique<Kept>(Kept{task});
  kept->launch = launcher_.build(kept->task);
  slot.kept = std::move(kept);
  return &slot.kept->launch;
}

} // namespace vsip::impl::opencl
