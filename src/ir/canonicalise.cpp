#include "ir/canonicalise.hpp"

#include <algorithm>

namespace vsip::impl
{
namespace
{

/// Scattered writes cost more than scattered reads, so the stores decide first.
std::pair<std::int64_t, std::int64_t> width_of(Task const& task, int d)
{
  std::pair<std::int64_t, std::int64_t> width;
  for_each_access(task, [&](Access const& access) {
    if (access.stage >= 0)
      (access.writes ? width.first : width.second) += std::abs(access.operand.stride[d]);
  });
  return width;
}

Dimensions free_dimensions(Task const& task, Dimensions const& fixed)
{
  Dimensions order;
  for (int d = 0; d != task.shape().rank; ++d)
    if (task.shape().size[d] != 1 && std::ranges::find(fixed, d) == fixed.end())
    {
      auto const narrower = [&](int e) { return width_of(task, e) < width_of(task, d); };
      order.insert(std::ranges::find_if(order, narrower), d);
    }
  // Every stage keeps a dimension.
  if (order.empty() && (fixed.empty() || task.axes().folds))
    order.push_back(0);
  return order;
}

bool continues(Task const& task, int outer, int inner)
{
  bool all = true;
  for_each_operand(task, [&](Operand const& operand) {
    all &= operand.stride[outer] == operand.stride[inner] * task.shape().size[inner];
  });
  for_each_stage(task, [&](Stage const& stage, int) {
    for (auto const& wrap : stage.wraps)
      all &= wrap.shifts.stride[inner] == 0;
  });
  return all;
}

void move_to_end(Stage& stage, int d)
{
  auto const rotate = [&](auto& values) {
    std::rotate(values.begin() + d, values.begin() + d + 1, values.begin() + stage.shape.rank);
  };
  rotate(stage.shape.size);
  for_each_operand(stage, [&](Operand& operand) { rotate(operand.stride); });
}

/// The dimensions that the primitives work along, in the order in which they will come last.
Dimensions fix_axes(Task& task)
{
  auto [fixed, folds, may_swap] = task.axes();
  // The next stage lacks that dimension, and must agree with this one on the numbers of the rest.
  if (folds && fixed.size() == 1)
    move_to_end(task.stages.front(), std::exchange(fixed[0], task.shape().rank - 1));
  if (auto const& outputs = task.stages.back().shape.size;
      may_swap && outputs[0] != 1 && (outputs[1] == 1 || width_of(task, 0) < width_of(task, 1)))
    std::swap(fixed[0], fixed[1]);
  return fixed;
}

} // namespace

void canonicalise(Task& task)
{
  auto const fixed = fix_axes(task);

  // Each new dimension takes its strides from the innermost old one that it is made of.
  Dimensions innermost;
  Shape shape;
  for (int const d : free_dimensions(task, fixed))
  {
    auto const size = task.shape().size[d];
    if (!innermost.empty() && continues(task, innermost.back(), d))
    {
      innermost.back() = d;
      shape.size[innermost.size() - 1] *= size;
    }
    else
    {
      shape.size[innermost.size()] = size;
      innermost.push_back(d);
    }
  }
  shape.rank = static_cast<int>(innermost.size());
  innermost.insert(innermost.end(), fixed.begin(), fixed.end());

  for_each_operand(task, [&](Operand& operand) {
    auto const old = std::exchange(operand.stride, {});
    for (std::size_t d = 0; d != innermost.size(); ++d)
      operand.stride[d] = old[innermost[d]];
  });
  for_each_stage(task, [&](Stage& stage, int) {
    auto const old = std::exchange(stage.shape, shape);
    for (int const d : fixed)
      if (d < old.rank)
        stage.shape.size[stage.shape.rank++] = old.size[d];
  });
  for (auto& primitive : task.primitives)
    std::visit([&](auto& kind) { kind.move_axes(fixed, shape.rank); }, primitive);
}

} // namespace vsip::impl
