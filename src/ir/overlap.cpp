#include "ir/overlap.hpp"

#include "ir/types.hpp"

#include <algorithm>
#include <numeric>

namespace vsip::impl
{
namespace
{

bool same_elements(Operand const& a, Operand const& b, Shape const& shape)
{
  for (int d = 0; d != shape.rank; ++d)
    if (shape.size[d] > 1 && a.stride[d] != b.stride[d])
      return false;
  return a.type == b.type && a.offset == b.offset;
}

struct Byte_range
{
  std::int64_t begin;
  std::int64_t length;
};

/// The bytes that an operand touches, leaving out the dimensions that step by whole periods.
/// A period of zero leaves out none.
Byte_range bytes_within(std::int64_t period, Operand operand, Shape const& shape)
{
  auto const size = size_of(operand.type);
  for (auto& stride : operand.stride)
    if (period != 0 && stride * size % period == 0)
      stride = 0;
  auto const reach = reach_of(operand, shape);
  return {reach.first * size, (reach.last - reach.first + 1) * size};
}

bool apart_within(std::int64_t period, Byte_range a, Byte_range b)
{
  if (period == 0)
    return a.begin + a.length <= b.begin || b.begin + b.length <= a.begin;
  auto const gap = ((b.begin - a.begin) % period + period) % period;
  return a.length <= gap && gap + b.length <= period;
}

} // namespace

bool repeats_elements(Operand const& operand, Shape const& shape)
{
  for (int d = 0; d != shape.rank; ++d)
    if (shape.size[d] > 1 && operand.stride[d] == 0)
      return true;
  return false;
}

std::int64_t bytes_in(Region const& region)
{
  auto bytes = size_of(region.operand.type);
  for (int d = 0; d != region.shape.rank; ++d)
    bytes *= region.operand.stride[d] == 0 ? 1 : region.shape.size[d];
  return bytes;
}

Reach reach_of(Operand const& operand, Shape const& shape)
{
  Reach reach{operand.offset, operand.offset};
  for (int d = 0; d != shape.rank; ++d)
    (operand.stride[d] < 0 ? reach.first : reach.last) += operand.stride[d] * (shape.size[d] - 1);
  return reach;
}

Overlap overlap(Operand const& a, Shape const& a_shape, Operand const& b, Shape const& b_shape)
{
  if (a.storage != b.storage || a_shape.count() == 0 || b_shape.count() == 0)
    return Overlap::none;
  if (a_shape == b_shape && same_elements(a, b, a_shape))
    return repeats_elements(a, a_shape) ? Overlap::partial : Overlap::same;

  // Two accesses are disjoint if they keep to different parts of some period. That separates the
  // halves of a vector (no period), blocks of columns (a stride), and even from odd elements or
  // real from imaginary parts (the strides' common divisor).
  auto const apart = [&](std::int64_t period) {
    return apart_within(period, bytes_within(period, a, a_shape), bytes_within(period, b, b_shape));
  };
  std::int64_t divisor = 0;
  auto const apart_by_a_stride = [&](Operand const& operand, Shape const& shape) {
    for (int d = 0; d != shape.rank; ++d)
      if (shape.size[d] > 1)
      {
        auto const period = std::abs(operand.stride[d]) * size_of(operand.type);
        divisor = std::gcd(divisor, period);
        if (apart(period))
          return true;
      }
    return false;
  };
  bool const disjoint =
      apart(0) || apart_by_a_stride(a, a_shape) || apart_by_a_stride(b, b_shape) || apart(divisor);
  return disjoint ? Overlap::none : Overlap::partial;
}

} // namespace vsip::impl
