// Moves one matrix of a batch between a stage and a packed copy.
#pragma once

#include "cpu/tile.hpp"

#include <vector>

namespace vsip::impl::cpu
{

/// Calls `visit` with each tile of one matrix or vector of a batch, and its place in a packed copy.
template <typename T>
void for_each_tile_of(Shape const& shape, std::int64_t matrix, std::vector<T>& packed,
                      auto const& visit)
{
  auto const rows = shape.rank == 3 ? shape.size[1] : 1;
  auto const columns = line_length(shape);
  auto const band = std::max<std::int64_t>(tile_capacity / columns, 1);
  for (std::int64_t row = 0; row < rows; row += band)
    for_each_tile({{matrix, row}, std::min(band, rows - row), 0, columns}, 0, columns,
                  [&](Tile const& tile) {
                    auto* const start = packed.data() + row * columns + tile.first;
                    visit(tile, window_on(start, columns));
                  });
}

} // namespace vsip::impl::cpu
