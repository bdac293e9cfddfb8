// Puts a task's dimensions in the order in which the backends walk them.
#pragma once

#include "ir/task.hpp"

namespace vsip::impl
{

/// Drops the dimensions of size one, orders the rest from the widest stride to the narrowest, and
/// merges those that every operand crosses with one stride. A primitive's dimensions stay whole,
/// and last. So a packed tensor becomes a vector, and most kernels need one or two indices.
void canonicalise(Task&);

} // namespace vsip::impl
