// The rules for doing several statements in one pass over memory.
#pragma once

#include "ir/task.hpp"

#include <functional>

namespace vsip::impl
{

/// The bytes of kernel arguments that one task's operands and constants may take. A device of the
/// full profile allows 1024; the rest is for the primitives.
inline constexpr int argument_budget = 768;

constexpr int operand_cost(int rank) { return 8 * (2 + rank); }
inline constexpr int constant_cost = 16;

/// Whether one work-item of the task could overwrite what another has yet to read or write.
bool has_hazard(Task const&);

/// Of that budget.
int argument_cost(Task const&);
/// Whether its source and its arguments are few enough for one kernel.
bool within_limits(Task const&);

/// One task with the effect of two, or else why there is none.
struct Fused
{
  std::optional<Task> task;
  char const* obstacle = nullptr;

  Fused(Task fused) : task(std::move(fused)) {}
  Fused(char const* why_not) : obstacle(why_not) {}

  explicit operator bool() const { return task.has_value(); }
};

/// Whether nothing but the two tasks in hand can see what a store writes.
using Is_unseen = std::function<bool(Store const&)>;

/// For `second` after `first`, whose results it takes index for index, if it reads any.
Fused fuse(Task const& first, Task const& second, Is_unseen const&);

/// The last checks of a task that has been put together. It drops the stores that it overwrites.
Fused checked(Task);

/// Drops each store that the task has consumed and that nothing else can see. A result that nothing
/// consumed always stays, or users' timing loops would time nothing.
void drop_unseen_stores(Task&, Is_unseen const&);

} // namespace vsip::impl
