#include "parallel/device/joined_boxes.hpp"

namespace vsip::impl
{
namespace
{

/// The functions of a box's points, at both ends of its journey.
auto functions_of(auto& box)
{
  auto& part = box.in_part.parent;
  return std::array{&box.source, &part[0], &part[1], &part[2], &part[3]};
}

/// With its dimensions of size 1 first, where they are free to count other boxes.
Box with_units_first(Box const& box)
{
  std::array<dimension_type, max_rank> order{};
  auto next = order.begin();
  for (bool const is_unit : {true, false})
    for (dimension_type d = 0; d != max_rank; ++d)
      if ((box.sizes[d] == 1) == is_unit)
        *next++ = d;
  auto const map = permutation<max_rank>(box.sizes, order);
  return {map.sizes, box.source.after(map), box.in_part.after(map)};
}

/// One box of both, if the second goes on from the first along that dimension.
std::optional<Box> continued(Box first, Box const& second, dimension_type d)
{
  auto sizes = second.sizes;
  sizes[d] = first.sizes[d];
  if (sizes != first.sizes)
    return std::nullopt;
  auto const others = functions_of(second);
  for (auto other = others.begin(); auto* const own : functions_of(first))
  {
    auto next = **other++;
    if (first.sizes[d] == 1)
      own->stride[d] = next.offset - own->offset;
    if (second.sizes[d] == 1)
      next.stride[d] = own->stride[d];
    next.offset -= static_cast<stride_type>(first.sizes[d]) * own->stride[d];
    if (next != *own)
      return std::nullopt;
  }
  first.in_part.sizes[d] = first.sizes[d] += second.sizes[d];
  return first;
}

/// Along each dimension in turn, from the innermost, if `may_join` allows it for both boxes.
void join_neighbours(std::vector<Joined_box>& boxes, auto const& may_join)
{
  for (dimension_type d = max_rank; d-- != 0;)
  {
    std::vector<Joined_box> fewer;
    for (auto& next : boxes)
    {
      auto const both = !fewer.empty() && may_join(fewer.back().box, d) && may_join(next.box, d)
                            ? continued(fewer.back().box, next.box, d)
                            : std::nullopt;
      if (!both)
      {
        fewer.push_back(std::move(next));
        continue;
      }
      auto& last = fewer.back();
      for (auto const& member : next.members)
        last.members.emplace_back(member).start[d] += last.box.sizes[d];
      last.box = *both;
    }
    boxes = std::move(fewer);
  }
}

} // namespace

std::vector<Joined_box> join_boxes(std::span<Box const> boxes)
{
  std::vector<Joined_box> stacked;
  for (auto const& given : boxes)
  {
    auto const box = with_units_first(given);
    stacked.push_back({box, {{stacked.size(), {}, box.sizes}}});
  }
  auto const is_outermost = [](Box const& box, dimension_type d) {
    return d == 0 || box.sizes[d - 1] == 1;
  };

  // Boxes of unequal sizes do not stack, but they may lie side by side.
  auto side_by_side = stacked;
  for (std::size_t before = 0; std::exchange(before, side_by_side.size()) != side_by_side.size();)
    join_neighbours(side_by_side,
                    [](Box const& box, dimension_type d) { return box.sizes[d] > 1; });
  join_neighbours(side_by_side, is_outermost);

  join_neighbours(stacked, is_outermost);
  return stacked.size() <= 2 * side_by_side.size() ? std::move(stacked) : std::move(side_by_side);
}

} // namespace vsip::impl
