#include "parallel/device/staged_route.hpp"

#include "parallel/device/joined_boxes.hpp"
#include "parallel/share.hpp"
#include "support/fork_guard.hpp"
#include "support/trace.hpp"

#include <algorithm>

namespace vsip::impl
{
namespace
{

// Only the first leg's download and the last one's upload overlap with nothing. But each leg costs
// kernels, and ranks that share a GPU wait for each other at every one.
constexpr std::size_t wanted_legs = 4;
constexpr std::size_t least_leg_bytes = 4 << 20;

/// Gives the messages of one way their places in the staging.
Cargo stow(std::vector<Round>& rounds, std::vector<Message> Round::* way, std::size_t element_size)
{
  // Replicas get the same values, which need only one download.
  std::vector<Message*> distinct;
  std::vector<std::pair<Message*, Message const*>> repeats;
  for (auto& round : rounds)
    for (auto& message : round.*way)
      if (auto const first = std::ranges::find(round.*way, message.boxes, &Message::boxes);
          &*first == &message)
        distinct.push_back(&message);
      else
        repeats.emplace_back(&message, &*first);
  std::ranges::stable_sort(distinct, {}, &Message::peer);

  std::vector<Box> boxes;
  std::vector<Box*> places;
  for (auto* const message : distinct)
    for (auto& box : message->boxes)
    {
      boxes.push_back(box);
      places.push_back(&box);
    }

  Cargo cargo;
  for (auto const& [box, members] : join_boxes(boxes))
  {
    auto layout = row_major(box.sizes);
    layout.offset = static_cast<stride_type>(cargo.bytes / element_size);
    cargo.pieces.push_back({box, layout});
    cargo.bytes += count_of(box.sizes) * element_size;
    for (auto const& [number, start, sizes] : members)
      *places[number] = {sizes, {layout(start), layout.stride}, {}};
  }
  for (auto const& [message, first] : repeats)
    message->boxes = first->boxes;
  return cargo;
}

std::vector<Leg> legs_of(Route const& route)
{
  auto const enough =
      std::max(least_leg_bytes, std::max(route.bytes_sent, route.bytes_received) / wanted_legs);
  std::vector<Leg> legs;
  std::size_t bytes = 0;
  for (auto const& round : route.rounds)
  {
    auto const more = std::max(bytes_of(round.sends), bytes_of(round.receives));
    if (legs.empty() || bytes >= enough || bytes + more > Leg::most_bytes)
    {
      legs.emplace_back();
      bytes = 0;
    }
    legs.back().rounds.push_back(round);
    bytes += more;
  }
  return legs;
}

Staged_route plan_staging(Route const& route, std::size_t element_size)
{
  Staged_route staged{{}, legs_of(route)};
  for (auto const& joined : join_boxes(route.kept))
    staged.kept.push_back(joined.box);
  staged.kernels = staged.kept.size();
  for (auto& [outgoing, incoming, rounds] : staged.legs)
  {
    outgoing = stow(rounds, &Round::sends, element_size);
    incoming = stow(rounds, &Round::receives, element_size);
    staged.kernels += outgoing.pieces.size() + incoming.pieces.size();
  }
  ++counters.routes_planned;
  return staged;
}

} // namespace

Staged_route const& staged_route_of(Route const& route, std::size_t element_size)
{
  std::scoped_lock const lock(once([] { return Mutex(); }));
  if (!route.staged)
    route.staged = std::make_shared<Staged_route const>(plan_staging(route, element_size));
  return *route.staged;
}

} // namespace vsip::impl
