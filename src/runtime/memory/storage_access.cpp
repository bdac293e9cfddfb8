// The storage functions of <vsip/impl/runtime.hpp>.

#include "runtime/thread_state.hpp"
#include "support/trace.hpp"

#include <clvsip/streaming.hpp>
#include <vsip/impl/errors.hpp>
#include <vsip/impl/runtime.hpp>

#include <limits>

namespace vsip::impl
{
namespace
{

std::size_t bytes_of(Shape const& shape, std::size_t element_size)
{
  std::size_t bytes = element_size;
  bool overflowed = false;
  for (int d = 0; d != shape.rank; ++d)
    overflowed |= __builtin_mul_overflow(bytes, static_cast<std::size_t>(shape.size[d]), &bytes);
  if (overflowed || bytes > std::size_t{std::numeric_limits<std::int64_t>::max()})
    throw std::bad_array_new_length();
  return bytes;
}

Tracked_storage& flushed(Storage& storage, Use use)
{
  flush_before(storage, use);
  return Tracked_storage::of(storage);
}

void acquire(Role const& role, char const* reason)
{
  flushed(*role.storage, role.written.empty() ? Use::read : Use::write).acquire(role, reason);
}

void acquire_for_reading(Storage& storage, Footprint const& part)
{
  acquire({&Tracked_storage::of(storage), part}, "the host reads it");
}

void acquire_for_writing(Storage& storage, Footprint const& part)
{
  acquire({&Tracked_storage::of(storage), part, part}, "the host may write it");
}

Tracked_storage& rebindable(Storage& storage)
{
  if (!(storage.state() & Storage::released))
    throw std::logic_error("vsip::Dense::rebind: the block is admitted, or has no user storage. "
                           "Only a released block can be rebound.");
  return Tracked_storage::of(storage);
}

} // namespace

void Storage_ref::destroy(Storage* storage) noexcept { delete storage; }

void call_out_of_line(void (*function)(void const*), void const* argument) { function(argument); }

Storage_ref create_temporary_storage(Shape const& shape, std::size_t element_size)
{
  this_thread(); // sets inline_limit
  return {new Tracked_storage(bytes_of(shape, element_size)), Storage_ref::Adopt()};
}

Storage_ref create_storage(Shape const& shape, std::size_t element_size)
{
  // Large allocations take address space only, until the host touches them.
  auto storage = create_temporary_storage(shape, element_size);
  if (!this_thread().tape.is_for_body(storage->bytes()))
    Tracked_storage::of(*storage).allocate_host();
  return storage;
}

Storage_ref create_user_storage()
{
  auto storage = create_temporary_storage({1, {0}}, 1);
  Tracked_storage::of(*storage).release(false);
  return storage;
}

void set_initial_value(Storage& storage, Scalar const& value)
{
  if (this_thread().tape.is_for_body(storage.bytes()))
  {
    auto const all = writing(&storage, value.type).region;
    auto const token = Token::of(value);
    if (record_on_tape({"Dense", {all.shape, {&token, 1}}, all.operand, all.shape}))
      return;
  }
  Tracked_storage::of(storage).set_initial_value(value);
}

void acquire_for_reading(Storage& storage)
{
  acquire_for_reading(storage, Footprint::all_of(storage));
}

void acquire_for_writing(Storage& storage)
{
  acquire_for_writing(storage, Footprint::all_of(storage));
}

void acquire_for_overwriting(Storage& storage)
{
  acquire({&Tracked_storage::of(storage), {}, Footprint::all_of(storage)},
          "the host writes all of it");
}

void acquire_for_reading(Region const& region, std::size_t element_size)
{
  acquire_for_reading(*region.operand.storage, {region, element_size});
}

void acquire_for_writing(Region const& region, std::size_t element_size)
{
  acquire_for_writing(*region.operand.storage, {region, element_size});
}

std::byte* open_element(Storage& storage, Host_use use, std::int64_t number, std::int64_t size)
{
  Fork_guard const guard;
  bool const writes = use == Host_use::put || use == Host_use::reference;
  bool const is_reference = use == Host_use::const_reference || use == Host_use::reference;
  auto const exposure = writes ? Exposure::to_writes : Exposure::to_reads;
  if (is_reference)
    Tracked_storage::of(storage).expect_references(exposure);
  auto& tracked = flushed(storage, writes ? Use::write : Use::read);
  if (is_reference)
    tracked.open_for_references(exposure);
  else if (writes)
    tracked.open_to_put(number * size, size);
  else
    tracked.open_to_get(number * size, size);
  return storage.host();
}

void end_references(Storage& storage) { Tracked_storage::of(storage).end_references(); }

void pin_on_host(Region const& region, std::size_t element_size)
{
  auto& storage = Tracked_storage::of(*region.operand.storage);
  if (!storage.host_may_write())
    acquire_for_writing(region, element_size);
  storage.pin_on_host();
}

void unpin_on_host(Storage& storage) noexcept { Tracked_storage::of(storage).unpin_on_host(); }

void bind_storage(Storage& storage, Host_memory owner, void* memory, Shape const& shape,
                  std::size_t element_size)
{
  rebindable(storage).bind(owner, memory, bytes_of(shape, element_size));
}

void bind_storage(Storage& storage, User_buffer buffer, Shape const& shape,
                  std::size_t element_size)
{
  auto& tracked = rebindable(storage);
  auto const bytes = bytes_of(shape, element_size);
  tracked.bind(wrap_buffer(buffer, bytes), bytes);
}

void admit_storage(Storage& storage, bool update) { Tracked_storage::of(storage).admit(update); }

void release_storage(Storage& storage, bool update)
{
  flushed(storage, Use::write).release(update);
}

std::shared_ptr<Async_release> start_release(Storage& storage, bool update)
{
  return flushed(storage, Use::write).start_release(update);
}

void unbind_storage(Storage_ref const& storage) noexcept
{
  auto& tracked = Tracked_storage::of(*storage);
  without_throwing("a block's statements", [&] { flush_before(tracked, Use::write); });
  // A subview or an expression may outlive the block, and with it the user's memory.
  without_throwing("a block", [&] { tracked.leave_users_memory(!storage.is_sole_owner()); });
}

} // namespace vsip::impl
