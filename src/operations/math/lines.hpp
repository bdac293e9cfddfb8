// What the operations along one dimension share.
#pragma once

#include "ir/task.hpp"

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

/// The stage that stores a primitive's output, and its `primitive_index` unless `indices` is null.
inline Stage indexed_output_stage(char const* call, Region const& output, Region const* indices)
{
  auto stage = output_stage(output);
  if (!indices)
    return stage;
  if (indices->shape != output.shape)
    reject(call, "the indices have size " + to_string(indices->shape) + ", but the result has " +
                     to_string(output.shape) + ".");
  auto const index = stage.add({Op::primitive_index, Type::i64});
  auto const& target = indices->operand;
  // The last store is the one that fusion takes for the statement's own.
  stage.stores.insert(stage.stores.begin(),
                      {target, stage.add({Op::cast, target.type, 1, {index}})});
  return stage;
}

} // namespace vsip::impl
