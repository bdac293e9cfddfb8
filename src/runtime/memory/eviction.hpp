// Makes room on a full device, by taking their device copies from storages that are not in use.
#pragma once

#include "backends/device.hpp"

#include <boost/intrusive/list_hook.hpp>

#include <atomic>
#include <cstdint>

namespace vsip::impl
{

/// A storage's entry in the list of those that have had device memory. No other storage pays for
/// it.
class Resident : public boost::intrusive::list_base_hook<
                     boost::intrusive::link_mode<boost::intrusive::normal_link>>
{
public:
  /// Frees the device copy unless it is in use, and returns its size. It waits for no lock, because
  /// its caller holds the list's, which other threads take while they hold a storage's.
  virtual std::size_t try_evict() = 0;

  std::uint64_t last_use() const { return last_use_.load(std::memory_order_relaxed); }

protected:
  Resident() = default;
  ~Resident() = default;

  void enlist();
  /// Must begin the destructor. It waits for an eviction that is under way.
  void delist() noexcept
  {
    if (is_listed_)
      leave_list();
  }
  void note_use();

private:
  void leave_list() noexcept;

  bool is_listed_ = false;
  std::atomic<std::uint64_t> last_use_ = 0;
};

/// Frees more of the device's memory at each call, from what is cheapest to lose.
class Room_maker
{
public:
  /// False if there is nothing left to free. The caller must hold no storage's lock.
  bool free_more();

private:
  bool has_trimmed_ = false;
  bool has_freed_all_ = false;
};

/// Repeats `action` while it runs out of device memory and more can be freed. Its storages must be
/// pinned.
void making_room(auto const& action)
{
  for (Room_maker room;;)
    try
    {
      return action();
    }
    catch (Device_error const& error)
    {
      if (error.cause() != Device_error::Cause::no_memory || !room.free_more())
        throw;
    }
}

} // namespace vsip::impl
