#include "schedule/padding.hpp"

#include "ir/overlap.hpp"
#include "schedule/fusion.hpp"

namespace vsip::impl
{
namespace
{

Region target_of(Task const& map)
{
  auto const& stage = map.stages.back();
  return {stage.stores.back().target, stage.shape};
}

bool is_fill(Task const& task)
{
  auto const& stage = task.stages.front();
  return task.primitives.empty() && stage.loads.empty() && stage.stores.size() == 1;
}

bool touches(Task const& task, Region const& region, bool counts_writes)
{
  bool found = false;
  for_each_access(task, [&](Access const& access) {
    found |= (counts_writes || !access.writes) &&
             overlap(access.operand, access.shape, region.operand, region.shape) != Overlap::none;
  });
  return found;
}

/// The stage from index `first` on along the axis.
Stage rest_of(Stage stage, int axis, std::int64_t first)
{
  stage.shape.size[axis] -= first;
  for (auto& load : stage.loads)
    load.offset += first * load.stride[axis];
  for (auto& store : stage.stores)
    store.target.offset += first * store.target.stride[axis];
  return stage;
}

/// The transform with its input cut in two, if the map's lines are shorter than its own.
std::optional<Task> cut_after(Task const& map, Task transform)
{
  auto const axis = transform.transform()->axis;
  auto& head = transform.stages.front();
  auto const length = map.shape().size[axis];
  if (transform.padding || length >= head.shape.size[axis])
    return std::nullopt;
  transform.padding = rest_of(head, axis, length);
  head.shape.size[axis] = length;
  return transform;
}

/// The cut transform, making the fill's stores in its padding. A fill of the whole lines loses its
/// head, which `map` overwrites.
std::optional<Task> with_fill(Task transform, Task fill, Task const& map)
{
  auto const axis = transform.transform()->axis;
  auto const head = target_of(map);
  auto filled = target_of(fill);
  auto const length = std::exchange(filled.shape.size[axis], head.shape.size[axis]);
  if (length > head.shape.size[axis] &&
      overlap(filled.operand, filled.shape, head.operand, head.shape) == Overlap::same)
    fill.stages.front() = rest_of(fill.stages.front(), axis, head.shape.size[axis]);

  auto fused = fuse(fill, Task{{transform.padding.value()}});
  if (!fused)
    return std::nullopt;
  transform.padding = std::move(fused->stages.front());
  ++transform.statements;
  return transform;
}

std::optional<Pending> extend_by_transform(Pending const& pending, Task const& next)
{
  auto const transform = cut_after(pending.task, next);
  if (!transform)
    return std::nullopt;
  if (auto const filling =
          pending.fill ? with_fill(*transform, *pending.fill, pending.task) : std::nullopt)
    if (auto fused = fuse(pending.task, *filling);
        fused && !touches(*fused, target_of(*pending.fill), false))
      return Pending{std::move(*fused)};
  if (auto fused = fuse(pending.task, *transform))
    return Pending{std::move(*fused), pending.fill};
  return std::nullopt;
}

} // namespace

std::optional<Pending> extend(Pending const& pending, Task const& next)
{
  auto const& task = pending.task;
  if (auto fused = fuse(task, next))
    return Pending{std::move(*fused), pending.fill};
  if (!task.primitives.empty())
    return std::nullopt;
  if (auto const* fft = next.transform(); fft && fft->reads() == Reads::once)
    return extend_by_transform(pending, next);

  if (pending.fill || !next.primitives.empty() || is_fill(task) == is_fill(next) ||
      target_of(task).operand.storage != target_of(next).operand.storage)
    return std::nullopt;
  if (is_fill(task))
    return Pending{next, task};
  if (!touches(task, target_of(next), true))
    return Pending{task, next};
  return std::nullopt;
}

} // namespace vsip::impl
