#include "cpu/tile.hpp"

#include <cstring>

namespace vsip::impl::cpu
{
namespace
{

template <std::int64_t Size>
void copy_elements(Window to, Window from, std::int64_t lines, std::int64_t count)
{
  for (std::int64_t line = 0; line != lines; ++line)
  {
    auto* const out = to.data + line * to.line_stride * Size;
    auto const* const in = from.data + line * from.line_stride * Size;
    if (to.stride == 1 && from.stride == 1)
      std::memmove(out, in, count * Size);
    else
      for (std::int64_t i = 0; i != count; ++i)
        std::memmove(out + i * to.stride * Size, in + i * from.stride * Size, Size);
  }
}

} // namespace

void copy_tile(Window to, Window from, Tile const& tile, std::int64_t element_size)
{
  auto lines = tile.lines;
  auto count = tile.count;
  if (lines > 1 && std::max(std::abs(to.line_stride), std::abs(from.line_stride)) <
                       std::max(std::abs(to.stride), std::abs(from.stride)))
  {
    std::swap(to.line_stride, to.stride);
    std::swap(from.line_stride, from.stride);
    std::swap(lines, count);
  }
  switch (element_size)
  {
  case 1: return copy_elements<1>(to, from, lines, count);
  case 2: return copy_elements<2>(to, from, lines, count);
  case 4: return copy_elements<4>(to, from, lines, count);
  case 8: return copy_elements<8>(to, from, lines, count);
  default: return copy_elements<16>(to, from, lines, count);
  }
}

std::int64_t lines_per_tile(Task const& task)
{
  auto const& shape = task.shape();
  auto const length = line_length(shape) + (task.padding ? line_length(task.padding->shape) : 0);
  auto lines = std::max<std::int64_t>(1, tile_capacity / length);
  for_each_operand(task, [&](Operand const& operand) {
    if (lies_across_lines(operand, shape.rank))
      lines = std::max(lines, lines_across);
  });
  return std::min(lines, line_count(shape));
}

} // namespace vsip::impl::cpu
