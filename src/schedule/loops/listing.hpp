// Statements in a form that is compact enough for loops of many thousands.
#pragma once

#include "ir/task.hpp"

#include <deque>
#include <unordered_map>

namespace vsip::impl::loops
{

/// A task less its storages, its offsets and its scalars.
struct Pattern
{
  enum class Kind : std::uint8_t {
    task,
    /// Copies the storages after the first into that one, end to end, on the host.
    stack,
    /// The reverse.
    unstack
  };

  struct Place
  {
    /// At offset zero.
    Region region;
    bool writes;
  };

  Kind kind = Kind::task;
  char const* call = nullptr;
  Task task = {};
  /// In the order of parameters_of().
  std::vector<Place> places = {};
  int values = 0;
  std::int64_t elements = 0;
  /// Counts from zero, among those of one Patterns.
  int number = -1;
};

class Patterns
{
public:
  /// Like tasks get the same one, which lasts as long as this does.
  Pattern const& of(char const* call, Task);
  std::size_t size() const { return all_.size(); }

private:
  std::deque<Pattern> all_;
  std::unordered_multimap<std::size_t, Pattern const*> by_hash_;
};

/// Gives each storage a small number, and keeps it alive.
class Slots
{
public:
  int of(Storage&);
  Storage* operator[](int slot) const { return storages_[slot].get(); }
  int size() const { return static_cast<int>(storages_.size()); }

  /// Whether nothing else can reach the storage.
  bool is_dead(int slot) const { return storages_[slot].is_sole_owner(); }
  void release(int slot) { storages_[slot] = {}; }
  void clear();

private:
  std::vector<Storage_ref> storages_;
  std::unordered_map<Storage const*, int> numbers_;
};

struct Location
{
  int slot;
  std::int64_t offset;
};

/// The parameters of successive statements lie end to end, so those of a loop are a matrix with a
/// row for each iteration.
struct Listing
{
  struct Entry
  {
    Pattern const* pattern;
    int first_location;
    int first_value;
  };

  std::vector<Entry> entries;
  std::vector<Location> locations;
  std::vector<Value_bytes> values;

  int size() const { return static_cast<int>(entries.size()); }
  /// Where the parameters of that statement start. It may be the one after the last.
  Entry start_of(int statement) const
  {
    return statement != size() ? entries[statement]
                               : Entry{nullptr, static_cast<int>(locations.size()),
                                       static_cast<int>(values.size())};
  }
  std::span<Location const> locations_of(int statement) const;
  Task task_of(int statement, Slots const&) const;

  /// Its parameters must follow.
  void start(Pattern const& pattern)
  {
    entries.push_back(start_of(size()));
    entries.back().pattern = &pattern;
  }
  void add(char const* call, Task, Patterns&, Slots&);
  void add(Pattern::Kind, std::span<int const> slots);
  /// The statements from `first` up to `end` of another listing.
  void add(Listing const&, int first, int end);
  void clear();
};

} // namespace vsip::impl::loops
