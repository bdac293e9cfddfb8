// How a processor whose data is on the device follows a route. Its messages are the route's own, so
// its peers need not know.
#pragma once

#include "parallel/route.hpp"

namespace vsip::impl
{

/// What crosses the bus in one transfer.
struct Cargo
{
  /// One kernel's work.
  struct Piece
  {
    Box box;
    Linear<max_rank> in_staging;
  };

  std::vector<Piece> pieces;
  std::size_t bytes = 0;
};

/// Successive rounds. Their values wait in staging, in one for each way.
struct Leg
{
  /// A single round may exceed this.
  static constexpr std::size_t most_bytes = 16 << 20;

  Cargo outgoing;
  Cargo incoming;
  /// Each box's `source` is its place in the staging, whichever way it goes.
  std::vector<Round> rounds;
};

struct Staged_route
{
  std::vector<Box> kept;
  std::vector<Leg> legs;
  /// For all the boxes and pieces.
  std::size_t kernels = 0;
};

/// It is planned once, and lives as long as the route.
Staged_route const& staged_route_of(Route const&, std::size_t element_size);

} // namespace vsip::impl
