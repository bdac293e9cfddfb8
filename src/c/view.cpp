#include "c/view.hpp"

#include <fmt/format.h>

#include <numeric>

namespace vsip::impl::c
{

void reject_extent(Linear<2> const& layout, Sizes<2> const& sizes, length_type block_length)
{
  auto const extent = [&](dimension_type d) {
    return fmt::format("stride {} and length {}", layout.stride[d], sizes[d]);
  };
  misuse(fmt::format("a view with offset {}, {} leaves its block of {} elements.",
                     static_cast<vsip_offset>(layout.offset),
                     sizes[1] == 1 ? extent(0) : "column " + extent(0) + ", row " + extent(1),
                     block_length));
}

void require_distinct(Linear<2> const& layout, Sizes<2> const& sizes)
{
  auto const [down, across] = layout.stride;
  if (sizes[0] < 2 || sizes[1] < 2 || down == 0 || across == 0)
    return;
  auto const length_of = [](stride_type step) {
    return step < 0 ? 0 - length_type(step) : length_type(step);
  };
  auto const [rise, run] = std::pair(length_of(down), length_of(across));
  auto const divisor = std::gcd(rise, run);
  if (run / divisor < sizes[0] && rise / divisor < sizes[1])
    misuse("the output's rows overlap each other.");
}

void reject_released() { misuse("a view's block is released. Admit it first."); }

} // namespace vsip::impl::c
