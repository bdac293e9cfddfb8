#include "schedule/indexing.hpp"

#include "ir/overlap.hpp"

#include <algorithm>
#include <numeric>

namespace vsip::impl
{
namespace
{

/// The index at which the region names that element of its storage.
std::optional<Index_tuple> index_of(std::int64_t element, Region const& region)
{
  auto const& [operand, shape] = region;
  Dimensions widest_first;
  for (int d = 0; d != shape.rank; ++d)
    if (shape.size[d] > 1)
      widest_first.insert(std::ranges::find_if(widest_first,
                                               [&](int e) {
                                                 return std::abs(operand.stride[e]) <
                                                        std::abs(operand.stride[d]);
                                               }),
                          d);

  Index_tuple index{};
  auto rest = element - reach_of(operand, shape).first;
  for (int const d : widest_first)
  {
    auto const steps = rest / std::abs(operand.stride[d]);
    if (rest < 0 || steps >= shape.size[d])
      return std::nullopt;
    rest -= steps * std::abs(operand.stride[d]);
    index[d] = operand.stride[d] > 0 ? steps : shape.size[d] - 1 - steps;
  }
  return rest == 0 ? std::optional(index) : std::nullopt;
}

Operand after(Operand const& operand, Index_map const& map)
{
  auto const along = [&](Index_tuple const& index) {
    return std::inner_product(index.begin(), index.end(), operand.stride.begin(), std::int64_t{0});
  };
  Operand result{operand.storage, operand.type, operand.offset + along(map.origin)};
  std::ranges::transform(map.steps, result.stride.begin(), along);
  return result;
}

} // namespace

std::optional<Index_map> locate(Region const& part, Region const& whole)
{
  if (part.operand.storage != whole.operand.storage || part.operand.type != whole.operand.type ||
      repeats_elements(part.operand, part.shape) || repeats_elements(whole.operand, whole.shape))
    return std::nullopt;
  auto const origin = index_of(part.operand.offset, whole);
  if (!origin)
    return std::nullopt;

  Index_map map{part.shape, *origin};
  auto least = *origin;
  auto greatest = *origin;
  for (int e = 0; e != part.shape.rank; ++e)
  {
    if (part.shape.size[e] == 1)
      continue;
    auto const next = index_of(part.operand.offset + part.operand.stride[e], whole);
    if (!next)
      return std::nullopt;
    for (int d = 0; d != whole.shape.rank; ++d)
    {
      auto const step = map.steps[e][d] = (*next)[d] - (*origin)[d];
      (step < 0 ? least : greatest)[d] += step * (part.shape.size[e] - 1);
    }
  }
  for (int d = 0; d != whole.shape.rank; ++d)
    if (least[d] < 0 || greatest[d] >= whole.shape.size[d])
      return std::nullopt;
  return map;
}

std::optional<Stage> reindexed(Stage stage, Index_map const& map)
{
  auto const is_unit = [](Index_tuple const& step) {
    return std::ranges::all_of(step, [](std::int64_t n) { return n == 0 || n == 1; });
  };
  if (!stage.wraps.empty() &&
      (map.shape.count() != stage.shape.count() || !std::ranges::all_of(map.steps, is_unit)))
    return std::nullopt;
  stage.shape = map.shape;
  for_each_operand(stage, [&](Operand& operand) { operand = after(operand, map); });
  return stage;
}

std::optional<Stage> wrapped_round(Stage stage, Operand const& shifts)
{
  if (!stage.wraps.empty())
    return std::nullopt;
  for (auto& node : stage.nodes)
    if (node.op == Op::load)
    {
      node.op = Op::wrapped_load;
      stage.wraps.push_back({node.argument[0], shifts});
    }
  return stage;
}

Stage rest_of(Stage stage, int axis, std::int64_t first)
{
  stage.shape.size[axis] -= first;
  for_each_operand(stage,
                   [&](Operand& operand) { operand.offset += first * operand.stride[axis]; });
  return stage;
}

} // namespace vsip::impl
