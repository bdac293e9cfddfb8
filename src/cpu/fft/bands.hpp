// The two ways to take a task's transforms through one band of its lines.
#pragma once

#include "cpu/tile.hpp"

#include <span>

namespace vsip::impl::cpu
{

/// One line after another, each shared among `threads`.
void transform_as_rows(Task const&, std::span<Tile const> bands, int threads);

/// How many lines a band should have if they are best transformed side by side, or else zero.
std::int64_t columns_per_band(Task const&);
void transform_as_columns(Task const&, std::span<Tile const> bands, int threads);

} // namespace vsip::impl::cpu
