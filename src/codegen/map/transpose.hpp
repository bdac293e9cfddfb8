// Maps whose loads lie across their stores.
#pragma once

#include "codegen/plan.hpp"

namespace vsip::impl::codegen
{

/// None if no load lies across the lines, or if the map is too thin to fill tiles.
std::optional<Kernel_plan> plan_transposing_map(Task const&, Device_limits const&);

} // namespace vsip::impl::codegen
