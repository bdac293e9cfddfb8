// Each core's share of a plan: its launch shape, constants and arguments.
#pragma once

#include "codegen/plan.hpp"

namespace vsip::impl::codegen
{

/// Half of what `int` holds, which leaves room for the indices of a last, partial tile.
inline constexpr std::int64_t narrow_index_limit = std::int64_t{1} << 30;

/// A power of two that the device allows.
std::int64_t group_size_up_to(std::int64_t wanted, Device_limits const&);

Kernel_plan plan_map(Task const&, Device_limits const&);
Kernel_plan plan_reduce(Task const&, Reduce_core const&, Device_limits const&);
Kernel_plan plan_fir(Task const&, Fir_core const&, Device_limits const&);

bool can_plan_fft(Fft_core const&, Device_limits const&);
Kernel_plan plan_fft(Task const&, Fft_core const&, Device_limits const&);

} // namespace vsip::impl::codegen
