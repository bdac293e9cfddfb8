// The two ways to take a task's transforms through one band of its lines.
#pragma once

#include "cpu/evaluator.hpp"
#include "cpu/ranges.hpp"

#include <span>

namespace vsip::impl::cpu
{

/// One line after another, each shared among `threads`.
void transform_as_rows(Task const&, std::span<Tile const> bands, int threads);

/// How many lines a band should have if they are best transformed side by side, or else zero.
std::int64_t columns_per_band(Task const&);
void transform_as_columns(Task const&, std::span<Tile const> bands, int threads);

/// Calls `work(evaluator, range)` for ranges that make up 0 to `count`. One thread keeps its
/// evaluator from band to band.
void evaluate_ranges(std::optional<Evaluator>& kept, Stage const& stage, std::int64_t count,
                     int threads, auto const& work)
{
  if (threads == 1)
    return work(kept ? *kept : kept.emplace(stage), Range{0, count});
  for_each_range(count, threads, [&](Range range) {
    Evaluator own(stage);
    work(own, range);
  });
}

} // namespace vsip::impl::cpu
