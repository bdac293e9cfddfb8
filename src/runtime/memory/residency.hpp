// Which bytes of a storage each side lacks, and when the host should stop taking them piecemeal.
// It is pure bookkeeping, and moves nothing.
#pragma once

#include "ir/byte_set.hpp"
#include "schedule/placement.hpp"

namespace vsip::impl
{

/// A byte that was written on one side is lacking on the other until it is copied. A byte that was
/// never written is lacking on neither.
class Residency
{
public:
  /// Beyond this, keeping track costs more than the transfers that it saves.
  static constexpr std::int64_t max_complexity = 1024;

  // What the host's accesses cost while they need the runtime, in bytes that could cross the bus
  // in that time.
  static constexpr std::int64_t element_cost = 1 << 8;
  static constexpr std::int64_t statement_cost = 1 << 14;

  /// More downloads in a row than this are taken for a loop.
  static constexpr int exact_downloads = 8;

  explicit Residency(std::int64_t bytes) : bytes_(bytes) {}

  Byte_set const& lacking(Side side) const { return of(side).set; }
  std::int64_t bytes_lacking(Side side) const { return of(side).bytes; }
  bool lacks_any(Side side) const { return bytes_lacking(side) != 0; }
  bool lacks_all(Side side) const { return bytes_lacking(side) == bytes_; }
  bool is_fragmented() const
  {
    return std::max(of(Side::host).complexity, of(Side::device).complexity) > max_complexity;
  }

  void mark_written(Side, Byte_set const&);
  void mark_all_written(Side);
  void mark_copied(Side to, Byte_set const&);

  // A loop on the host is served piece by piece until that has cost as much as moving everything.

  /// What to download for an access that wants those bytes. It may be more than it wants.
  Byte_set plan_download(Byte_set const& wanted, std::int64_t cost);
  /// Counts a write by the host. True if the host should now take the whole storage over.
  bool tires_of_writes(std::int64_t cost);
  /// The device's use of most of what it has starts the counts afresh.
  void note_device_use(std::int64_t bytes_used, std::int64_t bytes_written);

private:
  struct Lack
  {
    Byte_set set;
    std::int64_t bytes = 0;
    std::int64_t complexity = 0;
  };

  Lack const& of(Side side) const { return lacks_[static_cast<std::size_t>(side)]; }
  void set_lacking(Side, Byte_set);

  std::int64_t bytes_;
  std::array<Lack, 2> lacks_;

  int downloads_ = 0;
  std::int64_t spent_reading_ = 0;
  std::int64_t spent_writing_ = 0;
};

} // namespace vsip::impl
