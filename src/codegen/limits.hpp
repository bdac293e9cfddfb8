// What a plan knows of its device.
#pragma once

#include "support/launch_shapes.hpp"

#include <compare>

namespace vsip::impl::codegen
{

/// Neighbouring items that run in step on a GPU, and between them use whole cache lines.
inline constexpr std::int64_t subgroup_size = 32;

/// The kinds of device that have tuned values of their own.
enum class Device_family : std::uint8_t { other, nvidia };

struct Device_limits
{
  std::int64_t max_group_size;
  /// What a kernel may declare.
  std::int64_t local_memory;
  std::int64_t compute_units;
  bool has_double;
  Device_family family;
  /// Whether kernels may index with 32 bits where that is enough.
  bool has_narrow_index = true;
  // In bytes. These are the least that OpenCL's full profile allows.
  std::int64_t arguments = 1024;
  std::int64_t constant_memory = 65536;
  /// It lasts as long as the process.
  Launch_shapes const* shapes = nullptr;

  friend auto operator<=>(Device_limits const&, Device_limits const&) = default;
};

/// A table with a row of values for each family. They are wishes: the limits have the last word.
template <typename Values>
struct Tuned
{
  Values other;
  Values nvidia;
  /// The members that are knobs, with their names.
  std::array<std::pair<std::string_view, std::int64_t Values::*>, 7> knobs = {};

  Values operator()(Device_limits const& limits) const
  {
    auto values = limits.family == Device_family::nvidia ? nvidia : other;
    if (limits.shapes)
      for (auto const& [name, member] : knobs)
        if (auto const chosen = limits.shapes->find(name); chosen != limits.shapes->end())
          values.*member = chosen->second;
    return values;
  }
};

/// Half of what `int` holds, which leaves room for the indices of a last, partial tile.
inline constexpr std::int64_t narrow_index_limit = std::int64_t{1} << 30;

} // namespace vsip::impl::codegen
