// Changes of index, by which a copy, a transpose, a crop or a freqswap becomes part of a neighbour.
#pragma once

#include "ir/task.hpp"

namespace vsip::impl
{

using Index_tuple = std::array<std::int64_t, max_rank>;

/// Takes index i of `shape` to the index `origin + sum(steps[e] * i[e])` of another shape.
struct Index_map
{
  Shape shape;
  Index_tuple origin{};
  std::array<Index_tuple, max_rank> steps{};
};

/// Takes each index of `part` to that of the same element in `whole`, if that is affine. Neither
/// may name an element twice.
std::optional<Index_map> locate(Region const& part, Region const& whole);

/// The stage that does at each index what this one does at its image. None if a load of the stage
/// wraps round, and the map is more than a permutation.
std::optional<Stage> reindexed(Stage, Index_map const&);

/// The stage that does at each index what this one does at the shifted one.
std::optional<Stage> wrapped_round(Stage, Operand const& shifts);

/// The stage from index `first` on along the axis. None of its loads wraps round.
Stage rest_of(Stage, int axis, std::int64_t first);

} // namespace vsip::impl
