// Which side a task runs on under the `auto` backend: a pure function of a few facts.
#pragma once

#include "runtime/backends.hpp"

namespace vsip::impl
{

/// Statements on fewer elements cost less in the inline loop than as a task.
inline constexpr length_type small_statement = 512;

struct Placement_facts
{
  std::int64_t elements = 0;
  /// For a transform, a filter or a product, roughly its multiply-adds. Zero for work bound by
  /// memory.
  double arithmetic = 0;
  /// What would have to be uploaded to run on the device, and downloaded to run on the host.
  std::size_t bytes_only_on_host = 0;
  std::size_t bytes_only_on_device = 0;
  /// False for a fill or a ramp.
  bool has_inputs = false;
  /// The output was last consumed on the device.
  bool output_feeds_device = false;
  /// It uses part of a block, inside an OpenMP parallel region.
  bool may_share_a_block = false;
  /// The fewest large tasks that any host-only input has seen since it last crossed the bus.
  unsigned host_passes = 0;
};

struct Placement
{
  Side side;
  /// For the trace.
  char const* reason;
};

/// Assumes that there is a device.
Placement place(Placement_facts const&);

std::int64_t elements_of(Task const&);
double arithmetic_of(Task const&);

/// Whether a task is large enough to count towards Placement_facts::host_passes.
bool is_large(std::int64_t elements);

} // namespace vsip::impl
