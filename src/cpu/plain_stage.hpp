// Stages so plain that a primitive can do their work itself, and spare the values a copy.
#pragma once

#include "cpu/tile.hpp"

namespace vsip::impl::cpu
{

/// The operand of a stage that only feeds a primitive with it.
std::optional<Operand> plain_source(Stage const&);

/// The operand of a stage that only feeds a primitive with it times the output of the one before.
std::optional<Operand> plain_factor(Stage const&);

struct Plain_target
{
  Operand operand;
  double scale;
};

/// Of a stage that only stores a primitive's output, times a real constant.
std::optional<Plain_target> plain_target(Stage const&);

/// Where the operand's values over a tile are.
inline Window window_of(Operand const& operand, int rank, Tile const& tile)
{
  auto const walk = walk_of(operand, rank, tile);
  return {operand.storage->host() + walk.start * size_of(operand.type), walk.line_stride,
          walk.stride};
}

} // namespace vsip::impl::cpu
