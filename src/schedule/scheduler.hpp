// From a window's statements to the tasks that do them. It is pure, and looks at no scalar's value.
#pragma once

#include "schedule/dependencies.hpp"

#include <functional>

namespace vsip::impl
{

/// What a device could run as well in one task as in several.
struct Fusion_limits
{
  bool has_double = true;
  std::uint64_t memory_bytes = UINT64_MAX;
  std::size_t argument_bytes = SIZE_MAX;
};

struct Step
{
  Task task;
  Statements statements;
  /// Those of earlier steps that must have run.
  Statements after = 0;
  /// Why it is not part of a step whose result it reads, if there is one.
  char const* obstacle = nullptr;
};

/// Running the steps in this order has the effect of the statements in theirs. A storage `is_dead`
/// if nothing but those statements can reach it.
std::vector<Step> schedule(std::vector<Task> statements,
                           std::function<bool(Storage const&)> const& is_dead,
                           Fusion_limits const& = {});

} // namespace vsip::impl
