// Maps that read shifted subviews of a matrix, as finite differences do.
#pragma once

#include "codegen/plan.hpp"

namespace vsip::impl::codegen
{

/// Whether two loads differ only in their offsets.
bool is_shifted_copy(Operand, Operand const&);

/// How many lines and elements a matrix lies from `base`, if it is a copy shifted by a few.
std::optional<Binding::Shift> small_shift(Operand const& base, Operand const&);

/// Nothing unless neighbouring lines of the map read the same elements.
std::optional<Kernel_plan> plan_sliding_map(Task const&, Device_limits const&);

} // namespace vsip::impl::codegen
