#include "parallel/device/transfer.hpp"

#include "parallel/device/staged_route.hpp"
#include "parallel/device/staging.hpp"
#include "parallel/parcel.hpp"
#include "parallel/strided_copy.hpp"
#include "parallel/world.hpp"
#include "runtime/window.hpp"

namespace vsip::impl
{
namespace
{

/// The host fetches so little in one short transfer, and needs no kernel built for it.
constexpr std::int64_t slight_download = 128 << 10;
// Some cyclic maps make very many small boxes. A launch for each would then take longer than
// moving the whole subblock.
constexpr std::size_t affordable_kernels = 64;
constexpr std::size_t bytes_worth_a_kernel = 256 << 10;

bool may_have_device_values(Storage const* storage)
{
  return storage && (storage->state() & (Storage::mirrored | Storage::write_pending)) != 0;
}

/// How many more of its bytes the host lacks than the device does.
std::int64_t lean_to_device(Storage& storage)
{
  flush_before(storage, Use::read);
  auto const facts =
      Tracked_storage::of(storage).as_input(static_cast<std::int64_t>(storage.bytes()), 0);
  return facts.host_lacks - facts.device_lacks;
}

/// The host's path would download the source, and a target that keeps some of its values. If both
/// sides have the source, the result goes where the target's values have been.
bool is_device_data(Route_ends const& ends)
{
  bool const is_forced = clvsip::backend() == clvsip::Backend::opencl;
  auto const least = is_forced ? 0 : slight_download;
  auto const of_source = ends.source ? lean_to_device(*ends.source) : 0;
  auto const of_target = ends.target ? std::max<std::int64_t>(0, lean_to_device(*ends.target)) : 0;
  if (of_source != 0)
    return of_source + (ends.fills_target ? 0 : of_target) > least;
  if (ends.source && (ends.source->state() & Storage::device_current) == 0)
    return !ends.fills_target && of_target > least;
  return (ends.source && is_forced) || of_target > least;
}

/// Only the host can revive lost values part by part, and it needs an exposed target's at once.
bool suits_kernels(Storage* storage)
{
  constexpr unsigned unusable = Storage::released | Storage::lost | Storage::external_write;
  return !storage || ((storage->state() & unusable) == 0 &&
                      Tracked_storage::of(*storage).exposure() == Exposure::none);
}

/// While the transport has one leg, later ones are being downloaded and earlier ones uploaded.
class Device_transfer
{
public:
  Device_transfer(Route const& route, Holding const& source, Local_values const* target)
    : signature_(route.signature), route_(staged_route_of(route, source.element_size)),
      source_(source), target_(target)
  {}

  void run()
  {
    auto const legs = route_.legs.size();
    for (std::size_t leg = 0; leg != std::min(legs, Staging::depth); ++leg)
      pack(leg);
    if (target_)
    {
      for (auto const& box : route_.kept)
        copy_to_target(box, *source_.storage, box.source);
      flush_before(*target_->storage, Use::read);
    }
    for (std::size_t leg = 0; leg != legs; ++leg)
    {
      exchange(leg);
      unpack(leg);
      if (leg + Staging::depth < legs)
        pack(leg + Staging::depth);
    }
    Staging::keep(std::move(staging_));
  }

private:
  Staging_slot& outgoing(std::size_t leg) { return staging_->outgoing[leg % Staging::depth]; }
  Staging_slot& incoming(std::size_t leg) { return staging_->incoming[leg % Staging::depth]; }

  void copy_to_target(Box const& box, Storage& from, Linear<max_rank> const& layout) const
  {
    submit_strided_copy(box.sizes, source_.element_size, from, layout, *target_->storage,
                        target_->layout.after(box.in_part));
  }

  void pack(std::size_t leg)
  {
    auto const& cargo = route_.legs[leg].outgoing;
    if (cargo.bytes == 0)
      return;
    outgoing(leg).resize(cargo.bytes);
    auto& staging = outgoing(leg).admit(/*update=*/false);
    for (auto const& [box, in_staging] : cargo.pieces)
      submit_strided_copy(box.sizes, source_.element_size, *source_.storage, box.source, staging,
                          in_staging);
    outgoing(leg).start_release(/*update=*/true);
  }

  void unpack(std::size_t leg)
  {
    auto const& cargo = route_.legs[leg].incoming;
    if (cargo.bytes == 0)
      return;
    auto& staging = incoming(leg).admit(/*update=*/true);
    for (auto const& [box, in_staging] : cargo.pieces)
      copy_to_target(box, staging, in_staging);
    incoming(leg).start_release(/*update=*/false);
  }

  std::vector<Transport::Parcel> parcels_of(std::vector<Message> const& messages,
                                            Staging_slot const& slot) const
  {
    std::vector<Transport::Parcel> parcels;
    parcels.reserve(messages.size());
    // The staging is in row-major order, which the transport always takes.
    for (auto const& message : messages)
      parcels.push_back(
          parcel_in_place(message, source_.element_size, slot.data(), &Box::source).value());
    return parcels;
  }

  void exchange(std::size_t leg)
  {
    if (auto const bytes = route_.legs[leg].incoming.bytes; bytes != 0)
      incoming(leg).resize(bytes);
    outgoing(leg).wait();
    for (auto const& [sends, receives] : route_.legs[leg].rounds)
      transport().exchange(signature_, parcels_of(sends, outgoing(leg)),
                           parcels_of(receives, incoming(leg)));
  }

  /// Placement would weigh each copy alone, and take the staging for a reason to use the host.
  clvsip::Scoped_backend on_device_{clvsip::Backend::opencl};
  Signature signature_;
  Staged_route const& route_;
  Holding const& source_;
  Local_values const* target_;
  std::unique_ptr<Staging> staging_ = Staging::take();
};

} // namespace

bool belongs_on_device(Route const& route, std::size_t element_size, Route_ends const& ends)
{
  auto const [source, target, fills_target] = ends;
  if ((!may_have_device_values(source) && !may_have_device_values(target)) ||
      clvsip::backend() == clvsip::Backend::cpu || !is_device_data(ends))
    return false;
  // A device that shares the host's memory has no bus to spare.
  if (!device_is_usable() || device().info().shares_memory || !suits_kernels(source) ||
      !suits_kernels(target))
    return false;
  auto const bytes = std::max(source ? source->bytes() : 0, target ? target->bytes() : 0);
  return staged_route_of(route, element_size).kernels <=
         affordable_kernels + bytes / bytes_worth_a_kernel;
}

void transfer_on_device(Route const& route, Holding const& source, Local_values const* target)
{
  Device_transfer(route, source, target).run();
}

void write_own_part_on_device(Route const& route, Holding const& holding,
                              Local_values const& values)
{
  clvsip::Scoped_backend const on_device(clvsip::Backend::opencl);
  for (auto const& box : staged_route_of(route, holding.element_size).kept)
    submit_strided_copy(box.sizes, holding.element_size, *values.storage,
                        values.layout.after(box.in_part), *holding.storage, box.source);
}

} // namespace vsip::impl
