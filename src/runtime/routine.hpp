// The schedule and plans of connected statements, kept so that a repeated frame plans nothing.
#pragma once

#include "backends/device.hpp"
#include "runtime/form.hpp"
#include "schedule/scheduler.hpp"

#include <boost/container_hash/hash.hpp>

#include <deque>
#include <list>

namespace vsip::impl
{

/// Some statements of a window, in order, with their storages numbered by first use.
struct Batch // NOLINT(bugprone-exception-escape): as Kernel_plan
{
  struct Slot
  {
    Storage* storage;
    /// Whether nothing but these statements can reach the storage.
    bool is_dead;
  };

  /// One statement's use of one storage.
  struct Use
  {
    int statement;
    int form_slot;
  };

  boost::container::small_vector<Statement*, 8> statements;
  boost::container::small_vector<Slot, 8> slots;

  Base const& operator[](Use use) const { return statements[use.statement]->bases[use.form_slot]; }
};

/// Serves the batches that have the same forms, on storages that are shared in the same way, and
/// that it `fits`.
class Routine
{
public:
  /// A step as a canonical task, whose parameters are those of the last batch that was bound.
  class Call : public Step
  {
  public:
    Call(Step, Batch const&, std::span<std::pair<int, int> const> value_sources);

    void bind(Batch const&);

    Workload work;
    /// Whether no later statement could save it any work.
    bool is_finished = false;
    std::unique_ptr<Kept_plan> plan;

  private:
    struct Place : Parameters::Place
    {
      Batch::Use use;
      /// In bytes, from that use's origin.
      std::int64_t offset;
    };

    struct Value
    {
      std::span<std::byte> place;
      int statement;
      int number;
    };

    std::vector<Place> places_;
    std::vector<Value> values_;
  };

  /// Values that cross the batch's edge: the first read of those that were there before it, or the
  /// last write of those that it leaves.
  struct Flow
  {
    int slot;
    int statement;
    /// That statement's own number for the storage.
    int form_slot;
    /// Of all such reads or writes together.
    std::int64_t bytes;
    /// For an output, all that write it.
    Statements writers = 0;
  };

  Routine(Batch const&, Fusion_limits const&);

  bool fits(Batch const&) const;

  /// They never move, because their plans point into them.
  std::deque<Call> calls;
  std::vector<Flow> inputs;
  std::vector<Flow> outputs;

private:
  /// Two uses of a storage whose distance the schedule relies on.
  struct Tie
  {
    Batch::Use from;
    Batch::Use to;
    std::int64_t bytes;
  };

  void find_flows(Batch const&, std::span<Task const>);
  void find_ties(Batch const&, Batch::Slot const&);

  std::vector<Tie> ties_;
};

class Routines
{
public:
  /// Valid until the next call.
  Routine& find(Batch const&, std::optional<Fusion_limits> const&);

private:
  using Key = std::vector<std::int64_t>;

  std::unordered_map<Key, std::list<Routine>, boost::hash<Key>> by_key_;
  std::size_t statements_ = 0;
  /// Reused, to spare an allocation.
  Key key_;
};

} // namespace vsip::impl
