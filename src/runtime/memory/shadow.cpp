#include "runtime/memory/shadow.hpp"

#include "backends/host_copy.hpp"
#include "runtime/window.hpp"

namespace vsip::impl
{

Shadow::Shadow(std::size_t bytes) : storage_(new Tracked_storage(bytes), Storage_ref::Adopt())
{
  Tracked_storage::of(*storage_).set_initial_value(Scalar{Type::i8});
  acquire_for_reading(*storage_);
}

Storage_ref Shadow::refreshed(Footprint const& part, std::byte const* original)
{
  // No task writes it, so its host copy is always current.
  auto& storage = Tracked_storage::of(*storage_);
  auto const bytes = part.set();
  std::scoped_lock const lock(mutex_);
  bool has_changed = false;
  bytes.for_each_rectangle([&](Rectangle const& each) {
    has_changed = has_changed || differ_within(each, original, storage.host());
  });
  if (has_changed)
  {
    flush_before(storage, Use::write);
    storage.acquire({&storage, {}, part}, "");
    bytes.for_each_rectangle(
        [&](Rectangle const& each) { copy_rectangle(each, original, each, storage.host()); });
  }
  return storage_;
}

} // namespace vsip::impl
