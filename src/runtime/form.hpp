// A recorded statement is a *form*, which all like statements share, and its own parameters.
#pragma once

#include "runtime/memory/usage.hpp"

#include <unordered_map>

namespace vsip::impl
{

/// A task less its parameters. Its storages are numbered in the order of their first use, and its
/// offsets count from that use.
struct Form // NOLINT(bugprone-exception-escape): as Kernel_plan
{
  struct Slot
  {
    std::size_t bytes;
    bool is_written = false;

    // What placement remembers.
    bool was_fresh = false;
    std::shared_ptr<Shared_fate> fate = {};
  };

  Task task;
  /// For each of the task's places.
  boost::container::small_vector<int, 8> slot_numbers;
  boost::container::small_vector<Slot, 4> slots;

  /// No two forms have the same.
  std::uint64_t serial = 0;
  Workload work = {};
  bool was_launched = false;
  /// Whether it has been launched with a choice of side.
  bool was_placed = false;
  /// Whether the device was the better side for all that it last ran with.
  bool belongs_on_device = false;
};

/// A storage, and the byte from which a form's offsets count.
struct Base
{
  Storage* storage;
  std::int64_t origin;
};

struct Statement // NOLINT(bugprone-exception-escape): as Kernel_plan
{
  /// For errors.
  char const* call;
  std::shared_ptr<Form> form;
  /// One for each of the form's slots.
  boost::container::small_vector<Base, 4> bases;
  boost::container::small_vector<Value_bytes, 2> values;
  /// Its inputs in the user's memory have been uploaded, and must not be read there again.
  bool is_bound_to_device = false;
  /// Among all that its thread has recorded.
  std::uint64_t number = 0;

  Task task() const;
};

class Forms
{
public:
  Statement statement_of(char const* call, Task);

private:
  std::unordered_multimap<std::size_t, std::shared_ptr<Form>> by_hash_;
  std::uint64_t last_serial_ = 0;
};

} // namespace vsip::impl
