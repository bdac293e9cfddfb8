// Tiles: the cache-sized pieces in which the CPU backend walks a task.
#pragma once

#include "ir/canonicalise.hpp"

#include <algorithm>

namespace vsip::impl::cpu
{

/// The values of a few nodes over one tile stay in the first-level cache.
inline constexpr std::int64_t tile_capacity = 1024;

/// How many lines a tile takes when an operand lies across them: enough to use its cache lines.
inline constexpr std::int64_t lines_across = 16;

/// `count` consecutive elements from `first` on, in each of `lines` consecutive lines.
struct Tile
{
  /// The index of the first line, in every dimension but the last.
  std::array<std::int64_t, max_rank> origin;
  std::int64_t lines;
  std::int64_t first;
  std::int64_t count;

  std::int64_t size() const { return lines * count; }
};

/// An operand over a tile, in elements.
struct Walk
{
  std::int64_t start;
  std::int64_t line_stride;
  std::int64_t stride;
};

inline Walk walk_of(Operand const& operand, int rank, Tile const& tile)
{
  Walk walk{operand.offset, rank > 1 ? operand.stride[rank - 2] : 0, operand.stride[rank - 1]};
  for (int d = 0; d != rank - 1; ++d)
    walk.start += operand.stride[d] * tile.origin[d];
  walk.start += walk.stride * tile.first;
  return walk;
}

/// Where a tile's values are. Strides count elements.
struct Window
{
  std::byte* data;
  std::int64_t line_stride;
  std::int64_t stride = 1;

  bool is_packed(Tile const& tile) const
  {
    return stride == 1 && (tile.lines == 1 || line_stride == tile.count);
  }
};

template <typename T>
Window window_on(T* values, std::int64_t line_stride = 0)
{
  return {reinterpret_cast<std::byte*>(values), line_stride};
}

void copy_tile(Window to, Window from, Tile const&, std::int64_t element_size);

/// How many lines a tile of this canonical task should take.
std::int64_t lines_per_tile(Task const&);

/// Calls `visit` with tiles of up to `max_lines` whole lines.
void for_each_band(Shape const& shape, std::int64_t max_lines, auto const& visit)
{
  int const last = shape.rank - 1;
  Tile band{{}, 1, 0, shape.size[last]};
  for (std::int64_t line = 0, lines = line_count(shape); line < lines; line += band.lines)
  {
    auto rest = line;
    for (int d = last; d-- != 0; rest /= shape.size[d])
      band.origin[d] = rest % shape.size[d];
    if (last != 0)
      band.lines = std::min(max_lines, shape.size[last - 1] - band.origin[last - 1]);
    visit(band);
  }
}

/// Cuts the elements `first` to `end` of a band's lines into tiles.
void for_each_tile(Tile tile, std::int64_t first, std::int64_t end, auto const& visit)
{
  for (tile.first = first; tile.first < end; tile.first += tile.count)
  {
    tile.count = std::min(tile_capacity / tile.lines, end - tile.first);
    visit(tile);
  }
}

} // namespace vsip::impl::cpu
