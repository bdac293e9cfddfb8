// Joins a route's boxes, which suit a processor's cache, into the few large ones that suit a
// kernel.
#pragma once

#include "parallel/route.hpp"

namespace vsip::impl
{

struct Joined_box
{
  struct Member
  {
    /// Among the boxes that were given.
    std::size_t number = 0;
    Full_point start{};
    /// Its elements keep their row-major order, but its dimensions may have moved.
    Full_sizes sizes{};
  };

  Box box;
  std::vector<Member> members;
};

/// Only neighbours in the list are joined. Unless that takes many more boxes, each member lies
/// together in the row-major order of its box: MPI then copies it once, and not twice.
std::vector<Joined_box> join_boxes(std::span<Box const>);

} // namespace vsip::impl
