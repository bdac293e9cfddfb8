// Seeded programs.
//
// A program is a sequence of *phrases*, each a few statements that may fuse, and some interleaved
// with the next. There are *interludes* of host access between any two statements, and *sections*
// in which threads share a block between any two phrases. Two dice write it. `form` makes each
// choice that could change a kernel: the operations, which strides are 1, and which operands are
// the same or lie close together. `detail` makes the rest: blocks, offsets, most sizes, scalars and
// interludes.
//
// A numbered phrase is the one that `form` gives from that seed. So programs made of a few numbered
// phrases are all different, and yet need only a few kernels.
//
// A *loop* may stand in place of a phrase, and is numbered in the same way. See loop.hpp.
#pragma once

#include "random/program.hpp"

namespace test::random
{

/// From `first` up to, but not including, `end`.
struct Interval
{
  std::uint64_t first;
  std::uint64_t end;
};

/// With no `vocabulary` of numbered phrases, each is new, is longer, and may run on into the next.
/// `loop_percent` of the phrases are loops.
Program generate(std::uint64_t seed, std::optional<Interval> const& vocabulary, int loop_percent);

} // namespace test::random
