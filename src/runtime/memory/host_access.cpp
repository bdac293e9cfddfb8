// The part of Tracked_storage that serves the host's own accesses: pointers, `get`, `put` and
// references.

#include "runtime/memory/tracked_storage.hpp"
#include "runtime/thread_state.hpp"

#include <algorithm>

namespace vsip::impl
{
namespace
{

/// Adds an element to a row of neighbours, or to a column at even distances, if it is the next.
bool extend(Rectangle& run, std::int64_t offset, std::int64_t size)
{
  if (run.rows == 1 && offset == run.offset + run.width)
    run.width += size;
  else if (run.rows == 1 && offset + size == run.offset)
    run = {offset, run.width + size};
  else if (size == run.width && run.rows == 1 && offset > run.offset + size)
    run = {run.offset, size, 2, offset - run.offset};
  else if (size == run.width && run.rows > 1 && offset == run.offset + run.rows * run.pitch)
    ++run.rows;
  else
    return false;
  return true;
}

} // namespace

void Tracked_storage::acquire(Role const& role, char const* reason)
{
  Change const change(*this);
  if (!role.overwrites_all() || obstacles_ != lost)
    require_usable();
  ready_host(role, reason);
  if (!role.needed.empty())
    usage_.note_host_read(role.needed.bytes(), size());
  if (role.written.empty())
    return;
  usage_.note_other_write(role.written.bytes(), size());
  written_on(Side::host, role.written);
}

void Tracked_storage::open_to_get(std::int64_t offset, std::int64_t bytes)
{
  Change const change(*this);
  require_usable();
  open_host();
  fetch({offset, offset + bytes}, Residency::element_cost, "get");
  usage_.note_host_read(bytes, size());
}

void Tracked_storage::open_to_put(std::int64_t offset, std::int64_t bytes)
{
  mutex_.lock(); // and the earlier puts stay uncommitted
  Change const change(*this, std::adopt_lock);
  require_usable();
  open_host();
  reclaim_host();
  note_host_write(Residency::element_cost);
  usage_.note_other_write(bytes, size());
  if (!residency_.lacks_all(Side::device) && !(puts_ && extend(*puts_, offset, bytes)))
  {
    commit_puts();
    puts_ = {offset, bytes};
  }
}

void Tracked_storage::commit_puts()
{
  if (puts_) [[unlikely]]
  {
    residency_.mark_written(Side::host, Byte_set(*puts_));
    puts_.reset();
  }
}

void Tracked_storage::expect_references(Exposure exposure)
{
  Change const change(*this);
  require_usable();
  references_ = std::max(references_.load(), exposure);
}

void Tracked_storage::open_for_references(Exposure exposure)
{
  constexpr char const* reason = "the program takes a reference to an element";
  Change const change(*this);
  require_usable();
  if (exposure == Exposure::to_writes)
  {
    move_to_host(reason);
    written_on(Side::host, Footprint::all_of(*this));
  }
  else
    ready_host({this, Footprint::all_of(*this)}, reason);
  usage_.note_host_read(size(), size());
  open_references_ = std::max(open_references_, exposure);
}

void Tracked_storage::end_references()
{
  Change const change(*this);
  forget_references();
}

void Tracked_storage::forget_references()
{
  references_ = open_references_ = Exposure::none;
  shadow_.reset();
}

void Tracked_storage::return_to_host(Footprint const& written)
{
  if (exposure() == Exposure::none)
    return;
  Change const change(*this);
  if (!written.empty())
  {
    open_host();
    download(lacking_of(Side::host, written), "the program may read it through a reference");
  }
  if (exposure() == Exposure::to_writes)
    reclaim_host();
}

std::shared_ptr<Shadow> Tracked_storage::shadow()
{
  std::scoped_lock const lock(mutex_);
  if (!shadow_)
    shadow_ = std::make_shared<Shadow>(bytes_);
  return shadow_;
}

} // namespace vsip::impl
