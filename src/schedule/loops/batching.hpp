// Rewrites the loops of a listing as whole-matrix statements. It runs nothing.
#pragma once

#include "schedule/loops/body.hpp"

namespace vsip::impl::loops
{

/// What became of one loop.
struct Verdict
{
  /// Its body.
  std::vector<Pattern const*> patterns;
  int iterations;
  Obstacle obstacle;
  /// Whether its body has loops that were batched.
  bool is_outer;
};

/// The result has the effect of the original, once the workspace's tables have their values.
/// It is empty if no loop was batched.
Listing batch_loops(Listing const&, Workspace&, std::vector<Verdict>&);

} // namespace vsip::impl::loops
