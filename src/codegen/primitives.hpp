// Each primitive's share of a plan: its launch shape, constants and arguments.
#pragma once

#include "codegen/plan.hpp"
#include "kernel_files.hpp"

#include <bit>

namespace vsip::impl::codegen
{

/// Positive if more of the memory traffic of that stage, or of the whole task, lies across its
/// lines than along them. Zero if it has none that matters.
int across_balance(Task const&, std::optional<int> stage = {});

inline bool runs_across(Task const& task) { return across_balance(task) > 0; }

bool needs_wide_index(Region const&);

/// A power of two that the device allows.
std::int64_t group_size_up_to(std::int64_t wanted, Device_limits const&);

inline Argument::Index exponent_of(std::int64_t power_of_two)
{
  return {std::countr_zero(static_cast<std::uint64_t>(power_of_two))};
}

Plan plan_map(Task const&, Device_limits const&);

inline char const* unless_it_fits(bool fits)
{
  return fits ? nullptr : "it is too large for the device's work-groups";
}

// For the primitives that a device may have to refuse.
char const* refusal_of(Task const&, primitive::Iir const&, Device_limits const&);
char const* refusal_of(Task const&, primitive::Fft const&, Device_limits const&);
char const* refusal_of(Task const&, primitive::Fir const&, Device_limits const&);
char const* refusal_of(Task const&, primitive::Sort const&, Device_limits const&);
char const* refusal_of(Task const&, primitive::Cfar const&, Device_limits const&);
char const* refusal_of(Task const&, primitive::Solve const&, Device_limits const&);
char const* refusal_of(Task const&, primitive::Decompose const&, Device_limits const&);
char const* refusal_of(Task const&, primitive::Clustering const&, Device_limits const&);

// One for each kind of first primitive.
Plan plan_primitive(Task const&, primitive::Fft const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Fir const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Iir const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Stencil const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Sum const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Maximum const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Sort const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Interpolation const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Bilinear const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Cfar const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Solve const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Decompose const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Scan const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Gather const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Random const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Reduce const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Scatter const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Histogram const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Serial const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Ranking const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Clustering const&, Device_limits const&);
Plan plan_primitive(Task const&, primitive::Backprojection const&, Device_limits const&);

} // namespace vsip::impl::codegen
