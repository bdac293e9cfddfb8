#include "cpu/tile.hpp"

#include "cpu/simd.hpp"

#include <cstring>
#include <utility>

namespace vsip::impl::cpu
{
namespace
{

/// With a constant stride, the compiler uses vectors.
template <std::int64_t Size>
void pack_line(std::byte* __restrict to, std::byte const* __restrict from, auto stride,
               std::int64_t count)
{
  for (std::int64_t i = 0; i != count; ++i)
    std::memcpy(to + i * Size, from + i * stride * Size, Size);
}

template <std::int64_t Size>
void copy_elements(Window to, Window from, std::int64_t lines, std::int64_t count)
{
  constexpr std::integral_constant<std::int64_t, 0> broadcast;
  constexpr std::integral_constant<std::int64_t, 2> complex_part;
  for (std::int64_t line = 0; line != lines; ++line)
  {
    auto* const out = to.data + line * to.line_stride * Size;
    auto const* const in = from.data + line * from.line_stride * Size;
    if (to.stride == 1 && from.stride == 1)
      std::memmove(out, in, count * Size);
    else if (to.stride == 1 && from.stride == broadcast)
      pack_line<Size>(out, in, broadcast, count);
    else if (to.stride == 1 && from.stride == complex_part)
      pack_line<Size>(out, in, complex_part, count);
    else
      for (std::int64_t i = 0; i != count; ++i)
        std::memmove(out + i * to.stride * Size, in + i * from.stride * Size, Size);
  }
}

/// Transposes a square of as many words as fill a vector. Strides count words.
template <typename Word>
void transpose_square(Word* to, std::int64_t to_stride, Word const* from, std::int64_t from_stride)
{
  using Vector = Vector_of<Word, 16>;
  constexpr int side = sizeof(Vector) / sizeof(Word);
  [&]<int... K>(std::integer_sequence<int, K...>) {
    std::array<Vector, side> rows;
    (std::memcpy(&rows[K], from + K * from_stride, sizeof(Vector)), ...);
    // Interleaving the two halves rotates the bits of each word's number by one.
    for (int round = 1; round != side; round *= 2)
    {
      auto const old = rows;
      for (int r = 0; r != side / 2; ++r)
      {
        auto const& low = old[r];
        auto const& high = old[r + side / 2];
        rows[2 * r] = __builtin_shufflevector(low, high, (K / 2 + K % 2 * side)...);
        rows[2 * r + 1] = __builtin_shufflevector(low, high, ((K + side) / 2 + K % 2 * side)...);
      }
    }
    (std::memcpy(to + K * to_stride, &rows[K], sizeof(Vector)), ...);
  }(std::make_integer_sequence<int, side>());
}

Window moved(Window window, std::int64_t line, std::int64_t i, std::int64_t element_size)
{
  window.data += (line * window.line_stride + i * window.stride) * element_size;
  return window;
}

template <typename Word>
void copy_words(Window to, Window from, std::int64_t lines, std::int64_t count)
{
  constexpr std::int64_t size = sizeof(Word);
  constexpr std::int64_t side = 16 / size;
  bool const gathers = to.stride == 1 && from.stride != 1 && from.line_stride == 1;
  bool const scatters = from.stride == 1 && to.stride != 1 && to.line_stride == 1;
  if (!gathers && !scatters)
    return copy_elements<size>(to, from, lines, count);

  auto const whole_lines = lines / side * side;
  auto const whole_count = count / side * side;
  for (std::int64_t line = 0; line != whole_lines; line += side)
    for (std::int64_t i = 0; i != whole_count; i += side)
      transpose_square(reinterpret_cast<Word*>(moved(to, line, i, size).data),
                       gathers ? to.line_stride : to.stride,
                       reinterpret_cast<Word const*>(moved(from, line, i, size).data),
                       gathers ? from.stride : from.line_stride);
  if (whole_count != count)
    copy_elements<size>(moved(to, 0, whole_count, size), moved(from, 0, whole_count, size),
                        whole_lines, count - whole_count);
  if (whole_lines != lines)
    copy_elements<size>(moved(to, whole_lines, 0, size), moved(from, whole_lines, 0, size),
                        lines - whole_lines, count);
}

} // namespace

void copy_tile(Window to, Window from, Tile const& tile, std::int64_t element_size)
{
  auto lines = tile.lines;
  auto count = tile.count;
  if (to.is_packed(tile) && from.is_packed(tile))
    count *= std::exchange(lines, 1);
  // The inner loop should have the narrower strides, unless it would be very short.
  constexpr std::int64_t short_line_bytes = 16;
  bool const is_short = to.stride == 1 && from.stride == 1 &&
                        count * element_size <= short_line_bytes && lines > count;
  if (is_short || (lines > 1 && std::max(std::abs(to.line_stride), std::abs(from.line_stride)) <
                                    std::max(std::abs(to.stride), std::abs(from.stride))))
  {
    std::swap(to.line_stride, to.stride);
    std::swap(from.line_stride, from.stride);
    std::swap(lines, count);
  }
  switch (element_size)
  {
  case 1: return copy_elements<1>(to, from, lines, count);
  case 2: return copy_words<std::uint16_t>(to, from, lines, count);
  case 4: return copy_words<std::uint32_t>(to, from, lines, count);
  case 8: return copy_words<std::uint64_t>(to, from, lines, count);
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
