// The rules for doing several statements in one pass over memory.
#pragma once

#include "ir/task.hpp"

#include <functional>

namespace vsip::impl
{

/// The bytes of kernel arguments that one task's operands and constants may take. Every device
/// allows 1024; the rest is for the primitives.
inline constexpr int argument_budget = 768;

constexpr int operand_cost(int rank) { return 8 * (2 + rank); }
inline constexpr int constant_cost = 16;

/// Whether one work-item of the task could overwrite what another has yet to read or write.
bool has_hazard(Task const&);

/// One task with the effect of `chain` and then `next`, if that is safe and saves memory traffic.
std::optional<Task> fuse(Task const& chain, Task const& next);

/// Drops each store that the chain consumed and that nothing else can see. A result that nothing
/// consumed always stays, or users' timing loops would time nothing.
void drop_unseen_stores(Task&, std::function<bool(Storage const&)> const& is_unseen);

} // namespace vsip::impl
