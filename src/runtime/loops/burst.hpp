// The latest statements of a tape, which its thread adds with no lock and no allocation.
//
// The thread writes a statement beyond those that are committed, and then commits it with one
// exchange. Whoever has the tape's lock may close the burst and take what is committed. The
// exchange then fails, and the thread records that statement under the lock.
#pragma once

#include "runtime/loops/line_call.hpp"
#include "runtime/memory/pending_work.hpp"

namespace vsip::impl
{

/// The states of a storage that keep a statement off the tape.
inline constexpr unsigned needs_checks =
    Storage::released | Storage::external_write | Storage::lost | Storage::fragmented;

class Burst
{
public:
  static constexpr int capacity = 256;

  /// False unless the burst is open and has room, and the tape already has the call's storages.
  bool add(Call_kind const& kind, Line_call const& call)
  {
    auto const& pattern = *kind.pattern;
    int count = committed_.load(std::memory_order_relaxed);
    if (count == closed || count == capacity ||
        locations_end_ + pattern.places.size() > locations_.size() ||
        values_end_ + pattern.values > values_.size())
      return false;

    auto* location = &locations_[locations_end_];
    auto* value = &values_[values_end_];
    auto place = pattern.places.begin();
    bool is_held = true;
    kind.for_each_argument(
        call,
        [&](Storage* storage, std::int64_t offset) {
          auto const& hold = hold_on(storage);
          bool const writes = place++->writes;
          is_held &= hold.storage == storage && hold.tape == tape_ && (hold.writes || !writes) &&
                     (storage->state() & (needs_checks | Storage::contended)) == 0;
          *location++ = {hold.slot, offset};
        },
        [&](Value_bytes const& bytes) { *value++ = bytes; });
    patterns_[count] = &pattern;
    if (!is_held ||
        !committed_.compare_exchange_strong(count, count + 1, std::memory_order_release))
      return false;
    locations_end_ += pattern.places.size();
    values_end_ += pattern.values;
    return true;
  }

  // These need the tape's lock.

  /// Moves its statements to the end of the listing, and returns their elements.
  std::int64_t close(loops::Listing&);

  // So do these, and they are for the tape's own thread.

  void open();
  void forget_holds() { ++tape_; }
  void note_hold(Storage const*, int slot, Use);

private:
  static constexpr int closed = -1;

  struct Hold
  {
    Storage const* storage = nullptr;
    std::uint64_t tape = 0;
    int slot = 0;
    bool writes = false;
  };

  /// Each storage has two places, of which this is the one that has it, if any does.
  Hold& hold_on(Storage const* storage)
  {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    auto const first = reinterpret_cast<std::uintptr_t>(storage) * golden_ratio >> (64 - hold_bits);
    return holds_[holds_[first].storage == storage ? first : first ^ 1];
  }

  std::atomic<int> committed_ = closed;
  std::array<loops::Pattern const*, capacity> patterns_{};
  std::array<loops::Location, 4 * std::size_t{capacity}> locations_{};
  std::array<Value_bytes, capacity + 1> values_{};

  // These are the tape's thread's.
  std::size_t locations_end_ = 0;
  std::size_t values_end_ = 0;
  static constexpr int hold_bits = 8;
  std::array<Hold, 1 << hold_bits> holds_{};
  std::uint64_t tape_ = 0;
};

} // namespace vsip::impl
