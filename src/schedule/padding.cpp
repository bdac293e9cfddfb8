#include "schedule/padding.hpp"

#include "ir/overlap.hpp"
#include "schedule/indexing.hpp"

#include <algorithm>

namespace vsip::impl
{
namespace
{

Region target_of(Task const& map)
{
  auto const& stage = map.stages.back();
  return {stage.stores.back().target, stage.shape};
}

bool is_fill(Task const& map)
{
  auto const& stage = map.stages.front();
  return stage.loads.empty() && stage.stores.size() == 1;
}

bool has_access(Task const& task, bool writes, Region const& region, auto const& matches)
{
  bool found = false;
  for_each_access(task, [&](Access const& access) {
    found |= access.writes == writes && matches(overlap({access.operand, access.shape}, region));
  });
  return found;
}

bool reads(Task const& task, Region const& region)
{
  return has_access(task, false, region, [](Overlap found) { return found != Overlap::none; });
}

bool overwrites(Task const& task, Region const& region)
{
  return has_access(task, true, region, [](Overlap found) { return found == Overlap::same; });
}

/// Cuts the transform's input in two, where the map's lines end.
std::optional<Task> with_head(Task const& map, Task transform, Is_unseen const& is_unseen)
{
  auto const axis = transform.transform()->axis;
  auto& head = transform.stages.front();
  auto const length = map.shape().size[axis];
  if (length >= head.shape.size[axis] || !head.wraps.empty())
    return std::nullopt;
  transform.padding = rest_of(head, axis, length);
  head.shape.size[axis] = length;
  if (std::ranges::none_of(
          head.loads, [&](Operand const& load) { return overwrites(map, {load, head.shape}); }))
    return std::nullopt;
  return fuse(map, transform, is_unseen).task;
}

/// Makes the fill's stores in the padding. A fill of whole lines loses its head, which the
/// transform's task overwrites.
std::optional<Task> with_fill(Task fill, Task transform, Is_unseen const& is_unseen)
{
  auto const axis = transform.transform()->axis;
  auto const filled = target_of(fill);
  if (filled.shape.size[axis] == transform.transform()->length)
  {
    auto head = filled;
    head.shape.size[axis] = transform.shape().size[axis];
    if (!overwrites(transform, head) && !overwrites(transform, filled))
      return std::nullopt;
    fill.stages.front() = rest_of(fill.stages.front(), axis, head.shape.size[axis]);
  }

  auto fused = fuse(fill, Task{{transform.padding.value()}}, is_unseen).task;
  if (!fused)
    return std::nullopt;
  transform.padding = std::move(fused->stages.front());
  ++transform.statements;
  return reads(transform, filled) ? std::nullopt : checked(std::move(transform)).task;
}

} // namespace

std::optional<Task> fuse_padding(Task const& map, Task const& transform, Is_unseen const& is_unseen)
{
  if (!map.primitives.empty() || !transform.transform() || transform.reads() != Reads::once ||
      map.shape().rank != transform.shape().rank)
    return std::nullopt;
  if (!transform.padding)
    return with_head(map, transform, is_unseen);
  return is_fill(map) ? with_fill(map, transform, is_unseen) : std::nullopt;
}

} // namespace vsip::impl
