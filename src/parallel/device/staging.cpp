#include "parallel/device/staging.hpp"

#include "runtime/memory/tracked_storage.hpp"

#include <bit>

namespace vsip::impl
{
namespace
{

/// Never destroyed: the driver may be gone by then.
constinit std::atomic<Staging*> kept_staging = nullptr;

} // namespace

void Staging_slot::resize(std::size_t bytes)
{
  wait();
  if (bytes > capacity_)
  {
    memory_ = allocate_pinned(std::bit_ceil(bytes), 1);
    capacity_ = std::bit_ceil(bytes);
  }
  bind_storage(*storage_, Host_memory::users, data(), shape_of(Sizes<1>{bytes}), 1);
}

Storage& Staging_slot::admit(bool update)
{
  admit_storage(*storage_, update);
  auto& storage = Tracked_storage::of(*storage_);
  // Otherwise each statement would upload its own part, once the one before had run.
  if (update)
    try
    {
      storage.upload_ahead({&storage, Footprint::all_of(storage)}, {});
    }
    catch (Device_error const&)
    {
      return storage; // its statements meet the failure again, and make room or use the CPU
    }
  return storage;
}

void Staging_slot::start_release(bool update)
{
  release_ = clvsip::Completion(impl::start_release(*storage_, update));
}

std::unique_ptr<Staging> Staging::take()
{
  std::unique_ptr<Staging> kept(kept_staging.exchange(nullptr));
  return kept ? std::move(kept) : std::make_unique<Staging>();
}

void Staging::keep(std::unique_ptr<Staging> staging)
{
  for (auto& slot : staging->incoming)
    slot.wait();
  staging.reset(kept_staging.exchange(staging.release()));
}

} // namespace vsip::impl
