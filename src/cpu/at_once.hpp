// Runs a small formula on packed operands straight from its tokens: with no task, allocation or
// lock, which would cost more than the work.
#pragma once

#include "cpu/fold.hpp"

namespace vsip::impl::cpu
{

static_assert(at_once_limit <= fold_capacity);

/// Whether it is so little work that a task would not be shared among threads either.
bool is_brief(Formula const&);

// The formula is brief or has fewer than `at_once_limit` elements, and its storages are current on
// the host. Each gives the bits that a task would, or does nothing and says so.

bool assign_at_once(Operand const& target, Formula const&);
std::optional<Reduced> reduce_at_once(Fold const&, Formula const&);

} // namespace vsip::impl::cpu
