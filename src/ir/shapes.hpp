// Shapes and their lines. A *line* runs along the last dimension.
#pragma once

#include <vsip/impl/ir/operand.hpp>

namespace vsip::impl
{

inline Shape vector_shape(std::int64_t length) { return {1, {length}}; }

/// Row-major, with no gaps.
inline Operand packed_operand(Storage* storage, Type type, Shape const& shape)
{
  Operand operand{storage, type};
  std::int64_t step = 1;
  for (int d = shape.rank; d-- != 0; step *= shape.size[d])
    operand.stride[d] = step;
  return operand;
}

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
