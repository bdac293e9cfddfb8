// The plan of a redistribution, for this processor: what it keeps, sends and receives.
#pragma once

#include "backends/transport.hpp"

#include <vsip/impl/parallel/ownership.hpp>

#include <memory>
#include <optional>

namespace vsip::impl
{

/// Elements that are evenly spaced at both ends of their journey.
struct Box
{
  Full_sizes sizes{};
  /// Their offsets in the source's storage, if they start here.
  Linear<max_rank> source;
  /// Their indices in the frame's part, if they end here.
  Affine<max_rank, max_rank> in_part;

  friend bool operator==(Box const&, Box const&) = default;
};

/// Its boxes follow each other, each in row-major order.
struct Message
{
  processor_type peer = 0;
  std::vector<Box> boxes;
  std::size_t bytes = 0;
};

std::size_t bytes_of(std::vector<Message> const&);

/// At most one message each way for a peer.
struct Round
{
  std::vector<Message> sends;
  std::vector<Message> receives;
};

struct Staged_route;

struct Route
{
  Signature signature = 0;
  /// Of this processor's part of the frame.
  Full_sizes sizes{};
  /// The same, but at most 1 along a dimension that the source is broadcast in. Only those move.
  Full_sizes distinct{};
  /// Where the part is in the source's storage, if it is all there at even distances.
  std::optional<Linear<max_rank>> in_place;

  std::vector<Box> kept;
  std::vector<Round> rounds;
  /// Enough for the messages of any round.
  std::size_t buffer_bytes = 0;
  std::size_t bytes_sent = 0;
  std::size_t bytes_received = 0;

  /// Null until staged_route_of plans it.
  mutable std::shared_ptr<Staged_route const> staged;
};

struct Journey
{
  Ownership source;
  /// That of the source's subblock here.
  Linear<max_rank> layout;
  std::size_t element_size = 0;
  Ownership frame;

  friend bool operator==(Journey const&, Journey const&) = default;
};

/// Recent ones are cached.
std::shared_ptr<Route const> route_for(Journey const&);

} // namespace vsip::impl
