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

Storage_ref Shadow::refreshed(Footprint const& part, std::byte const* original, bool looks_ahead)
{
  // No task writes it, so its host copy is always current.
  auto& storage = Tracked_storage::of(*storage_);
  std::scoped_lock const lock(mutex_);
  bool has_changed = false;
  part.set().for_each_rectangle([&](Rectangle const& each) {
    has_changed = has_changed || differ_within(each, original, storage.host());
  });
  bytes_due_ -= part.bytes();
  if (!has_changed)
    return storage_;

  auto const copied = looks_ahead && bytes_due_ <= 0 ? Footprint::all_of(storage) : part;
  bytes_due_ = copied.is_whole() ? copied.bytes() / 4 : bytes_due_;
  flush_before(storage, Use::write);
  storage.acquire({&storage, {}, copied}, "");
  copied.set().for_each_rectangle(
      [&](Rectangle const& each) { copy_rectangle(each, original, each, storage.host()); });
  return storage_;
}

} // namespace vsip::impl
