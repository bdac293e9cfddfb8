// Puts a task's dimensions in the order in which the backends walk them.
#pragma once

#include "core/task.hpp"

namespace vsip::impl
{

/// Drops the dimensions of size one, orders the rest from the widest stride to the narrowest, and
/// merges those that every operand crosses with one stride. A core's dimensions stay whole, and
/// last. So a packed tensor becomes a vector, and most kernels need one or two indices.
///
/// A *line* of an arranged task runs along its last dimension.
void arrange(Task&);

inline std::int64_t line_length(Shape const& shape) { return shape.size[shape.rank - 1]; }

inline std::int64_t line_count(Shape const& shape)
{
  return Shape{shape.rank - 1, shape.size}.count();
}

inline std::int64_t lines_per_plane(Shape const& shape)
{
  return shape.rank > 1 ? shape.size[shape.rank - 2] : 1;
}

/// Whether the operand's elements are closer together across the lines than along them.
inline bool lies_across_lines(Operand const& operand, int rank)
{
  return rank > 1 && operand.storage && operand.stride[rank - 2] != 0 &&
         std::abs(operand.stride[rank - 2]) < std::abs(operand.stride[rank - 1]);
}

} // namespace vsip::impl
