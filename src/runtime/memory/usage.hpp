// What placement knows of a storage's present values: who made them, and who has used them.
#pragma once

#include "schedule/placement.hpp"

#include <algorithm>
#include <atomic>
#include <memory>

namespace vsip::impl
{

/// A Fate that any thread may add to.
struct Shared_fate
{
  std::atomic<std::int64_t> bytes_read_on_host = 0;
  std::atomic<double> consumers_gain = 0;
};

/// The inline code's accesses are unseen. So after placed work has used the values, the host's next
/// few accesses are *watched*: they go through the runtime, until it is clear what they amount to.
class Usage
{
public:
  bool watches_reads() const { return watches_reads_; }
  bool watches_writes() const { return watches_writes_; }

  /// `reader` stands for a statement and the part that it reads.
  bool was_read_by(std::size_t reader) const
  {
    return std::ranges::find(readers_, reader) != readers_.end();
  }
  /// If they come from placed work.
  std::optional<double> producers_gain() const
  {
    return fate_ ? std::optional(producers_gain_) : std::nullopt;
  }

  void note_placed_read(std::size_t reader, double gain);
  void note_placed_write(std::shared_ptr<Shared_fate>, double gain);

  // By the program, or by work that had no choice of side. They take the bytes that it uses, and
  // those of the storage.
  void note_host_read(std::int64_t bytes, std::int64_t all_bytes);
  void note_other_write(std::int64_t bytes, std::int64_t all_bytes);

private:
  bool is_slight(std::int64_t bytes, std::int64_t all_bytes);

  std::array<std::size_t, 4> readers_{};
  std::shared_ptr<Shared_fate> fate_;
  double producers_gain_ = 0;
  bool watches_reads_ = false;
  bool watches_writes_ = false;
  int accesses_ = 0;
};

} // namespace vsip::impl
