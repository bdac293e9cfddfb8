// Brings a view's values to the processors of a frame, by following a route.

#include "parallel/device/transfer.hpp"
#include "parallel/parcel.hpp"
#include "parallel/route.hpp"
#include "parallel/share.hpp"
#include "parallel/strided_copy.hpp"
#include "parallel/world.hpp"
#include "support/aligned_buffer.hpp"
#include "support/trace.hpp"

#include <vsip/impl/runtime.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace vsip::impl
{
namespace
{

std::shared_ptr<Route const> route_to(Holding const& source, Ownership const& frame)
{
  return route_for({source.ownership, source.layout, source.element_size, frame});
}

/// A view of new storage, which repeats its values where the source does.
Local_values new_part(Route const& route, std::size_t element_size)
{
  auto layout = row_major(route.distinct);
  for (dimension_type d = 0; d != max_rank; ++d)
    if (route.distinct[d] != route.sizes[d])
      layout.stride[d] = 0;
  return {create_temporary_storage(shape_of(route.distinct), element_size), route.sizes, layout};
}

/// Whether the view has every element of its storage.
bool fills_storage(Local_values const& values, Full_sizes const& distinct, std::size_t element_size)
{
  for (dimension_type d = 0; d != max_rank; ++d)
    if (distinct[d] > 1 && values.layout.stride[d] == 0)
      return false;
  return count_of(distinct) * element_size == values.storage->bytes();
}

bool reads_source(Route const& route, Local_values const* target)
{
  return route.bytes_sent != 0 || (target && !route.kept.empty());
}

/// One pass along a route, on the host.
class Transfer
{
public:
  /// `target` is null if the part stays in place.
  Transfer(Route const& route, Holding const& source, Local_values const* target)
    : route_(route), source_(source), target_(target), buffer_(route.buffer_bytes)
  {}

  void run()
  {
    if (reads_source(route_, target_))
      acquire_for_reading(*source_.storage);
    if (target_ && fills_storage(*target_, route_.distinct, source_.element_size))
      acquire_for_overwriting(*target_->storage);
    else if (target_)
      acquire_for_writing(*target_->storage);

    for (auto const& round : route_.rounds)
      exchange(round);
    if (target_)
      for (auto const& box : route_.kept)
        copy_strided(box.sizes, source_.element_size, source_.storage->host(), box.source,
                     target_->storage->host(), in_target(box));
  }

private:
  Linear<max_rank> in_target(Box const& box) const { return target_->layout.after(box.in_part); }

  void pack(Message const& message, std::byte* to) const
  {
    for (auto const& box : message.boxes)
    {
      copy_strided(box.sizes, source_.element_size, source_.storage->host(), box.source, to,
                   row_major(box.sizes));
      to += count_of(box.sizes) * source_.element_size;
    }
  }

  void unpack(Message const& message, std::byte const* from) const
  {
    for (auto const& box : message.boxes)
    {
      copy_strided(box.sizes, source_.element_size, from, row_major(box.sizes),
                   target_->storage->host(), in_target(box));
      from += count_of(box.sizes) * source_.element_size;
    }
  }

  void exchange(Round const& round)
  {
    auto* free = buffer_.data();
    auto const buffered = [&](Message const& message) {
      counters.bytes_packed += message.bytes;
      return Transport::Parcel{message.peer, std::exchange(free, free + message.bytes),
                               message.bytes};
    };
    std::vector<Transport::Parcel> sends;
    for (auto const& message : round.sends)
    {
      auto parcel =
          parcel_in_place(message, source_.element_size, source_.storage->host(), &Box::source);
      if (!parcel)
        pack(message, parcel.emplace(buffered(message)).start);
      sends.push_back(std::move(*parcel));
    }
    std::vector<Transport::Parcel> receives;
    std::vector<std::pair<Message const*, std::byte const*>> packed;
    for (auto const& message : round.receives)
    {
      auto parcel = parcel_in_place(message, source_.element_size, target_->storage->host(),
                                    [&](Box const& box) { return in_target(box); });
      if (!parcel)
        packed.emplace_back(&message, parcel.emplace(buffered(message)).start);
      receives.push_back(std::move(*parcel));
    }
    transport().exchange(route_.signature, sends, receives);
    for (auto const& [message, bytes] : packed)
      unpack(*message, bytes);
  }

  Route const& route_;
  Holding const& source_;
  Local_values const* target_;
  Aligned_buffer buffer_;
};

void transfer(Route const& route, Holding const& source, Local_values const* target)
{
  Route_ends const ends{reads_source(route, target) ? source.storage.get() : nullptr,
                        target ? target->storage.get() : nullptr,
                        target && fills_storage(*target, route.distinct, source.element_size)};
  if (belongs_on_device(route, source.element_size, ends))
    transfer_on_device(route, source, target);
  else
    Transfer(route, source, target).run();
  if (!route.rounds.empty())
    trace([&] {
      return fmt::format("exchange: {} bytes sent, {} received", route.bytes_sent,
                         route.bytes_received);
    });
  counters.bytes_sent += route.bytes_sent;
}

Local_values follow(Route const& route, Holding const& source, Local_values const* place)
{
  if (route.in_place)
  {
    if (!route.rounds.empty())
      transfer(route, source, nullptr);
    return {source.storage, route.sizes, *route.in_place};
  }
  bool const may_use_place =
      place && place->storage.get() != source.storage.get() && route.distinct == route.sizes;
  auto target = may_use_place ? *place : new_part(route, source.element_size);
  transfer(route, source, &target);
  return target;
}

} // namespace

Local_values fetch(Holding const& source, Ownership const& frame, Local_values const* place)
{
  auto const route = route_to(source, frame);
  if (route->rounds.empty())
    return follow(*route, source, place);
  return or_end_job([&] { return follow(*route, source, place); });
}

std::optional<Local_values> find_own_part(Holding const& holding)
{
  auto const route = route_to(holding, holding.ownership);
  if (!route->in_place)
    return std::nullopt;
  return Local_values{holding.storage, route->sizes, *route->in_place};
}

Local_values own_part(Holding const& holding)
{
  if (auto part = find_own_part(holding))
    return std::move(*part);
  reject("local",
         "this processor's elements of the subview are unevenly spaced in its subblock, so "
         "no view can show them. Assign the subview to a view of its own first.");
}

void write_own_part(Holding const& holding, Local_values const& values)
{
  auto const route = route_to(holding, holding.ownership);
  if (belongs_on_device(*route, holding.element_size,
                        {values.storage.get(), holding.storage.get()}))
    return write_own_part_on_device(*route, holding, values);
  acquire_for_reading(*values.storage);
  acquire_for_writing(*holding.storage);
  for (auto const& box : route->kept)
    copy_strided(box.sizes, holding.element_size, values.storage->host(),
                 values.layout.after(box.in_part), holding.storage->host(), box.source);
}

Local_values own_positions(Ownership const& frame, Linear<max_rank> const& function)
{
  // They are the offsets of a local view with that layout.
  auto const route = route_for(
      {Ownership::of_block(nullptr, frame.sizes()), function, sizeof(std::int64_t), frame});
  auto part = new_part(*route, sizeof(std::int64_t));
  acquire_for_overwriting(*part.storage);
  auto* const positions = reinterpret_cast<std::int64_t*>(part.storage->host());
  for (auto const& box : route->kept)
  {
    auto const layout = part.layout.after(box.in_part);
    for_each_point(box.sizes,
                   [&](Full_point const& at) { positions[layout(at)] = box.source(at); });
  }
  return part;
}

} // namespace vsip::impl
