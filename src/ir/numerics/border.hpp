// Which sample stands for one beyond a line's ends. kernels/common/border.cl does the same on a
// device.
#pragma once

#include <clvsip/impl/border.hpp>

#include <algorithm>

namespace vsip::impl
{

using clvsip::Border;

/// From 0 to `length - 1`, or negative for a zero.
constexpr std::int64_t index_within(std::int64_t i, std::int64_t length, Border border)
{
  if (i >= 0 && i < length)
    return i;
  if (border == Border::zero)
    return -1;
  if (border == Border::clamp || length == 1)
    return std::clamp<std::int64_t>(i, 0, length - 1);
  auto const period = border == Border::wrap ? length : 2 * (length - 1);
  auto const phase = (i % period + period) % period;
  return phase < length ? phase : period - phase;
}

} // namespace vsip::impl
