// How a work-group does its transforms: the radices, its items, and its use of local memory.
// kernels/fft/fft_passes.cl explains the terms.
#pragma once

#include "codegen/limits.hpp"

#include <vsip/impl/ir/value_type.hpp>

#include <optional>
#include <vector>

namespace vsip::impl::codegen::fft
{

/// Whether the sub-transforms lie across one another in memory, at the first and at the last pass.
struct Sides
{
  bool time_is_across;
  bool frequency_is_across;

  bool any() const { return time_is_across || frequency_is_across; }
  friend auto operator<=>(Sides const&, Sides const&) = default;
};

struct Pass
{
  int radix;
  int span;
  bool across;
  int gap = 0;
  int pitch = 0;
};

struct Group
{
  Type type;
  int length;
  std::vector<Pass> passes;
  int items;
  int subtransforms = 1;
  int parts = 1;
  int halves = 1;
  /// Roughly the instructions for each value, with waits counted as instructions.
  double cost = 0;

  int size() const { return items * subtransforms; }
  /// The values that an item holds in a pass, and in its fullest pass.
  int points(Pass const&) const;
  int points() const;
  /// The places in local memory that a sub-transform of that pass's results needs.
  int extent(Pass const&) const;
  /// How many places the group may have.
  std::int64_t room(Device_limits const&) const;
  int place_bytes() const;
  /// As in Kernel_plan.
  std::int64_t max_registers(Device_limits const&) const;
};

/// The cheapest way, unless the length does not fit a group or has a large prime factor.
/// Its passes have no gaps or pitches yet.
std::optional<Group> best_group(Type, std::int64_t length, Sides, Device_limits const&);

/// Sets the gaps and pitches that give the fewest bank conflicts.
void lay_out_exchanges(Group&, Device_limits const&);

} // namespace vsip::impl::codegen::fft
