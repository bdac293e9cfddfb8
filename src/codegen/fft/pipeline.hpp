// Transforms of one length, one after another on each line, with callbacks around them.
// Plain and real transforms, fast convolution, Bluestein's algorithm and overlap-save are all that.
#pragma once

#include "codegen/fft/group.hpp"
#include "codegen/plan.hpp"

namespace vsip::impl::codegen::fft
{

/// See kernels/fft/callback.cl.
struct Callback
{
  std::string_view name;
  /// The task's stages that it runs, as in Kernel_plan.
  unsigned stages = 0;
  bool has_edges = false;
  /// Macros of the pipeline's `guard`, to run before and after it. They take the pass.
  std::string_view before = {};
  std::string_view after = {};

  friend auto operator<=>(Callback const&, Callback const&) = default;
};

/// The middle of a circular convolution with the argument `spectrum`.
inline constexpr Callback filter{"filter"};

/// All that shapes the source.
struct Pipeline
{
  /// Real values in time let a long transform leave out half of its work.
  enum class Symmetry : std::uint8_t { none, real_input, real_output };

  Type type;
  /// One that best_factors can split.
  std::int64_t length;
  Sides sides;
  Symmetry symmetry;
  /// The files that define the callbacks. Nulls are skipped.
  std::array<std::string_view const*, 3> files;
  /// There is a transform between each two. Unused ones have no name.
  std::array<Callback, 5> callbacks;
  /// A file whose steps see all of an item's values at once.
  std::string_view const* guard = nullptr;

  friend auto operator<=>(Pipeline const&, Pipeline const&) = default;
};

/// Adds the pipeline's kernels for the lines. Each starts as a copy of `common`, which has the
/// task, and the constants and arguments that the callbacks need.
void add_kernels(Plan&, Pipeline const&, std::int64_t lines, Kernel_plan const& common,
                 Device_limits const&);

} // namespace vsip::impl::codegen::fft
