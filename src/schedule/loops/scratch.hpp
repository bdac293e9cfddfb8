// Storages in which a loop stays in one place: its scratch vectors, its accumulators, and those of
// which each iteration has its own. Batched, most of them get a row for each iteration.
#pragma once

#include "ir/byte_set.hpp"
#include "schedule/loops/ordering.hpp"

namespace vsip::impl::loops
{

class Scratch
{
public:
  /// The slots of a storage that changes with the iteration.
  struct Series
  {
    std::vector<int> slots;
    /// Whether nothing but its own iteration can reach each.
    bool is_local;
  };

  /// Takes all touches of one storage, in their order.
  Scratch(Body&, std::vector<Touch>, std::optional<Series>);

  void add_dependencies(Ordering&) const;
  /// True if it now finds that the values must pass from iteration to iteration in place.
  bool turns_out_serial(Ordering&);
  /// Whether the program can read the storage afterwards, though the writes will go to rows.
  bool misses_last_values() const { return !is_serial_ && !series_ && !written_.empty(); }
  /// Points the touches to their rows. `before` has what must run just before each statement.
  Obstacle expand(Workspace&, std::span<std::vector<Task>> before);

private:
  /// Where a read's values come from.
  enum class Source : std::uint8_t {
    /// Earlier writes of the iteration. A write counts as this too.
    iteration,
    /// The storage as it was before the loop, in part or in whole.
    outside,
    /// The iteration before.
    carried
  };

  struct Use
  {
    Touch touch;
    Source source = Source::iteration;
    bool meets_a_write = true;
    /// A write of everything starts a new one, which has rows of its own.
    int version = 0;
  };

  void find_sources();
  void number_versions();
  Task& task_of(Use const& use) const { return body_->statements[use.touch.statement].task; }
  /// The touch's elements, in the rows from `first` on.
  Operand in_rows(Touch const&, Storage* rows, std::int64_t first) const;
  bool belongs_to_filter() const;
  Obstacle stack(Storage* rows, Workspace&);
  Storage* carry(Touch const&, Storage* rows, Workspace&, std::vector<Task>& before);

  Body* body_;
  std::vector<Use> uses_;
  std::optional<Series> series_;
  Byte_set written_;
  Byte_set touched_;
  /// The bytes of the storage that a row stands for.
  std::int64_t begin_ = 0;
  std::int64_t pitch_ = 0;
  /// That of the first iteration.
  int first_row_ = 0;
  bool is_serial_ = false;
};

} // namespace vsip::impl::loops
