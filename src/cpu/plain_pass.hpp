// Passes so plain that a core can do their work itself, and spare the values a copy.
#pragma once

#include "cpu/tile.hpp"

namespace vsip::impl::cpu
{

/// The operand of a pass that only feeds a core with it.
std::optional<Operand> plain_source(Pass const&);

/// The operand of a pass that only feeds a core with it times the output of the one before.
std::optional<Operand> plain_factor(Pass const&);

struct Plain_target
{
  Operand operand;
  double scale;
};

/// Of a pass that only stores a core's output, times a real constant.
std::optional<Plain_target> plain_target(Pass const&);

/// Where the operand's values over a tile are.
inline Window window_of(Operand const& operand, int rank, Tile const& tile)
{
  auto const walk = walk_of(operand, rank, tile);
  return {operand.storage->host() + walk.start * size_of(operand.type), walk.line_stride,
          walk.stride};
}

} // namespace vsip::impl::cpu
