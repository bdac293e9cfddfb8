#include "parallel/route.hpp"

#include "parallel/share.hpp"
#include "support/fork_guard.hpp"
#include "support/trace.hpp"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <unordered_map>

namespace vsip::impl
{
namespace
{

/// A message stays in the cache between its packing and its sending, and needs little memory.
constexpr std::size_t most_message_bytes = 256 << 10;
/// A box is not cut thinner while it has a longer side: it may have to be transposed.
constexpr std::int64_t thinnest_side = 16;
constexpr std::size_t most_routes = 512;

/// Indices of the view. Both ends of a message find the same lattices, in the same order.
using Lattice = std::array<Progression, max_rank>;

Full_sizes sizes_of(Lattice const& lattice)
{
  Full_sizes sizes;
  std::ranges::transform(lattice, sizes.begin(), &Progression::count);
  return sizes;
}

/// The function's values on the lattice, along which they must be evenly spaced.
Linear<max_rank> sampled(Lattice const& lattice, auto const& function)
{
  Full_point first;
  std::ranges::transform(lattice, first.begin(), &Progression::first);
  Linear<max_rank> linear{function(first)};
  for (dimension_type d = 0; d != max_rank; ++d)
    if (lattice[d].count > 1)
    {
      auto next = first;
      next[d] += static_cast<index_type>(lattice[d].step);
      linear.stride[d] = function(next) - linear.offset;
    }
  return linear;
}

/// Visits pieces of at most so many elements. Outer sides are cut first, which keeps rows whole.
void cut(Lattice lattice, length_type most, auto const& visit)
{
  if (count_of(sizes_of(lattice)) <= most)
    return visit(lattice);
  auto* side = std::ranges::find_if(
      lattice, [](Progression const& each) { return each.count >= 2 * thinnest_side; });
  if (side == lattice.end())
    side = std::ranges::max_element(lattice, {}, &Progression::count);
  auto const [first, step, count] = *side;
  side->count = count / 2;
  cut(lattice, most, visit);
  *side = {first + count / 2 * step, step, count - count / 2};
  cut(lattice, most, visit);
}

Signature signature_of(Journey const& journey)
{
  return boost::hash_value(
      std::array{fingerprint(journey.source), fingerprint(journey.frame), journey.element_size});
}

class Planner
{
public:
  explicit Planner(Journey const& journey)
    : journey_(journey), own_part_(journey.frame, own_subblock(journey.frame))
  {
    route_.signature = signature_of(journey);
    route_.sizes = route_.distinct = own_part_.sizes();
    for (dimension_type d = 0; d != max_rank; ++d)
      if (is_broadcast(d))
        route_.distinct[d] = std::min<length_type>(route_.sizes[d], 1);
    plan_arrivals();
    if (route_.rounds.empty())
      route_.in_place = even_layout();
    plan_departures();
    for (auto const& [sends, receives] : route_.rounds)
    {
      route_.buffer_bytes = std::max(route_.buffer_bytes, bytes_of(sends) + bytes_of(receives));
      route_.bytes_sent += bytes_of(sends);
      route_.bytes_received += bytes_of(receives);
    }
  }

  Route take() { return std::move(route_); }

private:
  /// A local source's layout may tell too. That of a distributed one is unknown to the receiver.
  bool is_broadcast(dimension_type d) const
  {
    auto const& source = journey_.source;
    return source.partition ? followers(source, d).empty() : journey_.layout.stride[d] == 0;
  }

  void plan_arrivals()
  {
    auto const& source = journey_.source;
    auto const self = local_processor();
    for (index_type subblock = 0; subblock != count_subblocks(source); ++subblock)
    {
      auto const lattices = overlap(Share(source, subblock), own_part_);
      auto const sender = source.partition ? source.partition->supplier(subblock, self) : self;
      if (sender != self)
        add_messages(&Round::receives, sender, lattices);
      else
        for (auto const& lattice : lattices)
          route_.kept.push_back({sizes_of(lattice), in_storage(lattice), in_part(lattice)});
    }
  }

  void plan_departures()
  {
    auto const& [source, layout, element_size, frame] = journey_;
    auto const self = local_processor();
    auto const held = own_subblock(source);
    if (!source.partition || held == no_subblock)
      return;
    Share const own(source, held);
    for (index_type subblock = 0; subblock != count_subblocks(frame); ++subblock)
      for (auto const receiver : frame.partition->holders(subblock))
        if (receiver != self && source.partition->supplier(held, receiver) == self)
          add_messages(&Round::sends, receiver, overlap(own, Share(frame, subblock)));
  }

  std::vector<Lattice> overlap(Share const& held, Share const& wanted) const
  {
    if (held.is_empty() || wanted.is_empty())
      return {};
    std::array<std::vector<Progression>, max_rank> sides;
    Full_sizes counts;
    for (dimension_type d = 0; d != max_rank; ++d)
    {
      auto both = held.windows[d];
      both.insert(both.end(), wanted.windows[d].begin(), wanted.windows[d].end());
      if (is_broadcast(d))
        sides[d] = {{wanted.indices[d].select(0), 1, 1}};
      else
        sides[d] = progressions(both, static_cast<std::int64_t>(journey_.frame.sizes()[d]));
      counts[d] = sides[d].size();
    }
    std::vector<Lattice> lattices;
    for_each_point(counts, [&](Full_point const& at) {
      lattices.push_back({sides[0][at[0]], sides[1][at[1]], sides[2][at[2]], sides[3][at[3]]});
    });
    return lattices;
  }

  /// A peer's k-th message goes in round k.
  void add_messages(std::vector<Message> Round::* way, processor_type peer,
                    std::vector<Lattice> const& lattices)
  {
    std::size_t rounds = 0;
    Message* message = nullptr;
    auto const add = [&](Lattice const& piece) {
      auto const bytes = count_of(sizes_of(piece)) * journey_.element_size;
      if (!message || message->bytes + bytes > most_message_bytes)
      {
        route_.rounds.resize(std::max(route_.rounds.size(), ++rounds));
        message = &(route_.rounds[rounds - 1].*way).emplace_back();
        message->peer = peer;
      }
      message->bytes += bytes;
      message->boxes.push_back(way == &Round::sends ? Box{sizes_of(piece), in_storage(piece), {}}
                                                    : Box{sizes_of(piece), {}, in_part(piece)});
    };
    for (auto const& lattice : lattices)
      cut(lattice, std::max<length_type>(1, most_message_bytes / journey_.element_size), add);
  }

  Linear<max_rank> in_storage(Lattice const& lattice) const
  {
    return sampled(lattice, [&](Full_point const& at) {
      return offset_of(journey_.source, journey_.layout, at);
    });
  }

  Affine<max_rank, max_rank> in_part(Lattice const& lattice) const
  {
    Affine<max_rank, max_rank> map{sizes_of(lattice)};
    for (dimension_type d = 0; d != max_rank; ++d)
      map.parent[d] = sampled(lattice, [&](Full_point const& at) {
        return own_part_.indices[d].rank(static_cast<std::int64_t>(at[d]));
      });
    return map;
  }

  /// The part's first elements suggest a layout, which every box must then have.
  std::optional<Linear<max_rank>> even_layout() const
  {
    if (own_part_.is_empty())
      return row_major(route_.sizes);
    Lattice corner;
    for (dimension_type d = 0; d != max_rank; ++d)
      corner[d].count = static_cast<std::int64_t>(route_.sizes[d]);
    auto const layout = sampled(corner, [&](Full_point const& at) {
      return offset_of(journey_.source, journey_.layout, own_part_.to_global(at));
    });
    auto const fits = [&](Box const& box) { return layout.after(box.in_part) == box.source; };
    return std::ranges::all_of(route_.kept, fits) ? std::optional(layout) : std::nullopt;
  }

  Journey const& journey_;
  Share own_part_;
  Route route_;
};

struct Journey_hash
{
  std::size_t operator()(Journey const& journey) const
  {
    return signature_of(journey) + static_cast<std::size_t>(journey.layout.offset);
  }
};

} // namespace

std::size_t bytes_of(std::vector<Message> const& messages)
{
  std::size_t sum = 0;
  for (auto const& message : messages)
    sum += message.bytes;
  return sum;
}

std::shared_ptr<Route const> route_for(Journey const& journey)
{
  struct Cache
  {
    Mutex mutex;
    std::unordered_map<Journey, std::shared_ptr<Route const>, Journey_hash> routes;
  };
  auto& cache = the_only<Cache>();

  std::scoped_lock const lock(cache.mutex);
  if (auto const found = cache.routes.find(journey); found != cache.routes.end())
    return found->second;
  if (cache.routes.size() == most_routes)
    cache.routes.clear();
  auto route = std::make_shared<Route const>(Planner(journey).take());
  ++counters.routes_planned;
  return cache.routes[journey] = std::move(route);
}

} // namespace vsip::impl
