// The mathematics of an IIR cascade: its serial form, and the matrices that jump over samples.
// W is double or complex<double>.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace vsip::impl
{

/// (b0 + b1 / z + b2 / z^2) / (1 + a1 / z + a2 / z^2), in transposed direct form II.
template <typename W>
struct Section
{
  W b0, b1, b2, a1, a2;
};

/// What the samples so far add to a section's next two outputs.
template <typename W>
using Section_state = std::array<W, 2>;

/// In place. There is a state for each section.
template <typename W>
void run_sections(std::span<Section<W> const>, Section_state<W>* states, std::span<W> samples);

/// A device takes a cascade in *stages* of a few sections, because the cost of a jump grows with
/// the square of their number. With no input, one sample multiplies a stage's states by a matrix A.
/// The table has, for each stage and each level below `levels`, A^(2^level) by rows.
///
/// It acts on (s0, s1 - a1 s0 / 2) in place of each state (s0, s1). With poles close together, a
/// jump in the direct form's own basis would be a small difference of large terms.
struct Power_layout
{
  static constexpr std::int64_t stage_sections = 4;
  static constexpr std::int64_t pitch = 2 * stage_sections;
  static constexpr std::int64_t level_size = pitch * pitch;

  std::int64_t levels = 0;
  /// False if a jump could be far less exact than the serial filter.
  bool is_usable = true;

  bool operator==(Power_layout const&) const = default;
};

template <typename W>
struct Power_table
{
  Power_layout layout;
  std::vector<W> values;
};

/// Has each jump of at most `length` samples.
template <typename W>
Power_table<W> power_table(std::span<Section<W> const>, std::int64_t length);

} // namespace vsip::impl
