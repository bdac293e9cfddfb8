// Shares out a loop among threads, a range of its indices at a time.
#pragma once

#include "support/thread_pool.hpp"

#include <algorithm>

namespace vsip::impl::cpu
{

/// The numbers from `first` up to `end`.
struct Range
{
  std::int64_t first;
  std::int64_t end;
};

/// One of `parts` nearly equal ranges that make up 0 to `count`.
constexpr Range part_of(std::int64_t count, std::int64_t part, std::int64_t parts)
{
  return {part * count / parts, (part + 1) * count / parts};
}

/// Enough that a thread which starts late holds nobody up.
inline constexpr std::int64_t ranges_per_thread = 8;

/// Calls `work` with ranges that make up 0 to `count`. Where they end depends on `threads`.
void for_each_range(std::int64_t count, int threads, auto const& work)
{
  if (threads == 1)
    return work(Range{0, count});
  auto const ranges = std::min(count, ranges_per_thread * threads);
  share_out(ranges, threads, [&](Pieces& pieces) {
    while (auto const piece = pieces.next())
      work(part_of(count, *piece, ranges));
  });
}

} // namespace vsip::impl::cpu
