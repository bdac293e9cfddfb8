// What the operations along one dimension share.
#pragma once

#include "core/task.hpp"

#include <vsip/impl/errors.hpp>

namespace vsip::impl
{

inline Shape without(Shape shape, int axis)
{
  std::shift_left(shape.size.begin() + axis, shape.size.end(), 1);
  shape.size.back() = 0;
  --shape.rank;
  return shape;
}

inline void require_values(char const* call, Shape const& shape, int axis)
{
  if (shape.size[axis] == 0)
    reject(call, "the view has size " + to_string(shape) + ", so no values along dimension " +
                     std::to_string(axis) + ".");
}

/// The pass that stores a core's output, and its `core_index` unless `indices` is null.
inline Pass indexed_output_pass(char const* call, Region const& output, Region const* indices)
{
  auto pass = output_pass(output);
  if (!indices)
    return pass;
  if (indices->shape != output.shape)
    reject(call, "the indices have size " + to_string(indices->shape) + ", but the result has " +
                     to_string(output.shape) + ".");
  auto const index = pass.add({Op::core_index, Type::i64});
  auto const& target = indices->operand;
  // The last store is the one that fusion takes for the statement's own.
  pass.stores.insert(pass.stores.begin(), {target, pass.add({Op::cast, target.type, 1, {index}})});
  return pass;
}

} // namespace vsip::impl
