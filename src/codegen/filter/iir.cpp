// Launch shapes for kernels/filter/iir.cl: two kernels for each stage, or one if it is serial. The
// coefficients are data, so cascades of one order share their programs.

#include "codegen/primitives.hpp"
#include "ir/canonicalise.hpp"

#include <algorithm>
#include <bit>

namespace vsip::impl::codegen
{
namespace
{

struct Iir_tuning
{
  std::int64_t group_size;
  /// How much of each span is in local memory at once. A power of two.
  std::int64_t piece_bytes;
  /// Spans grow until a compute unit has no more items than this. The scan's cost is per item.
  std::int64_t items_per_unit;
};

constexpr Tuned<Iir_tuning> iir_tuning{
    .other = {64, 64, 1024},
    .nvidia = {128, 128, 768},
    .knobs = {{{"iir.group_size", &Iir_tuning::group_size},
               {"iir.piece_bytes", &Iir_tuning::piece_bytes},
               {"iir.items_per_unit", &Iir_tuning::items_per_unit}}}};

/// A scan leaves most of its group idle on a channel with fewer pieces than this.
constexpr std::int64_t least_pieces_to_scan = 16;
/// So many interleaved channels fill a sector of memory.
constexpr std::int64_t interleaved_band = 8;

std::int64_t ceil_log2(std::int64_t n)
{
  return std::countr_zero(std::bit_ceil(static_cast<std::uint64_t>(n)));
}

} // namespace

char const* refusal_of(Task const&, primitive::Iir const& iir, Device_limits const&)
{
  return iir.power_layout.is_usable
             ? nullptr
             : "the filter is so unstable, or of so high an order, that it needs its serial form";
}

Plan plan_primitive(Task const& task, primitive::Iir const& iir, Device_limits const& limits)
{
  static constexpr Kernel_template code{"iir", {&files::multiply_add, &files::iir}};
  auto const& tuning = iir_tuning(limits);
  auto const& layout = iir.power_layout;
  auto const wide = iir.wide_type();
  auto const length = line_length(task.shape());
  auto const channels = line_count(task.shape());
  auto const stages = ceil_div(iir.sections, Power_layout::stage_sections);
  auto const order = std::min(2 * iir.sections, Power_layout::pitch);

  auto const sample = size_of(stages == 1 ? iir.type : wide);
  auto const local_per_item = tuning.piece_bytes + sample + order * size_of(wide);
  auto const group_size =
      group_size_up_to(std::min(tuning.group_size, limits.local_memory / local_per_item), limits);
  auto const piece = std::min(tuning.piece_bytes / sample, group_size);
  bool const serial = channels > 1 && (length < least_pieces_to_scan * piece ||
                                       channels >= group_size * limits.compute_units);
  bool const across = runs_across(task);
  auto const widest_band = std::min(power_of_two_above(channels), group_size);
  auto const least_band = across ? std::min(widest_band, interleaved_band) : 1;
  auto const span = ceil_div(channels * length, tuning.items_per_unit * limits.compute_units);
  auto const span_level =
      ceil_log2(std::max(piece, std::min(span, ceil_div(length, group_size / least_band))));
  auto const spans = serial ? 1 : ceil_div(length, std::int64_t{1} << span_level);
  auto const band =
      serial ? group_size
             : std::clamp(group_size / power_of_two_above(spans), least_band, widest_band);
  auto const groups = ceil_div(channels, band) * ceil_div(spans, group_size / band);
  bool const wide_index =
      std::max(serial ? 0 : groups * group_size << span_level,
               channels * std::max(length, 2 * iir.sections)) > narrow_index_limit;

  Plan plan;
  Arguments shared{{{"length"}, Argument::Index{length}},
                   {{"span_level"}, Argument::Index{span_level}},
                   {{"levels"}, Argument::Index{layout.levels}},
                   {{"primed"}, Argument::Index{iir.primed}},
                   {{"coefficients"}, Argument::Buffer{iir.coefficients, wide, false}},
                   {{"powers"}, Argument::Buffer{iir.powers, wide, false}},
                   {{"state"}, Argument::Buffer{iir.state, wide, false}},
                   {{"next_state"}, Argument::Buffer{iir.next_state, wide, true}}};
  if (!serial)
    shared.insert(shared.end(),
                  {{{"span_ends"}, plan.add_scratch(wide, order * groups * group_size)},
                   {{"group_ends"}, plan.add_scratch(wide, order * groups * band)}});
  if (channels > 1)
    shared.insert(shared.end(), {{{"channels"}, Argument::Index{channels}},
                                 {{"state_size"}, Argument::Index{2 * iir.sections}}});
  if (stages > 1)
    shared.push_back({{"staged"}, plan.add_scratch(wide, channels * length)});

  for (std::int64_t stage = 0; stage != stages; ++stage)
    for (bool const outputs : {false, true})
    {
      if (serial && !outputs)
        continue;
      bool const first = stage == 0;
      bool const last = stage == stages - 1;
      auto const first_section = stage * Power_layout::stage_sections;
      auto& kernel = plan.kernels.emplace_back(
          Kernel_plan{.task = &task,
                      .kernel_template = &code,
                      .type = iir.type,
                      .group_size = group_size,
                      .groups = groups,
                      .constants = {{"SECTIONS", std::min(iir.sections - first_section, order / 2)},
                                    {"COMPLEX", is_complex(wide)},
                                    {"PIECE", piece},
                                    {"BAND", band},
                                    {"SPANS_LEVEL", ceil_log2(group_size / band)},
                                    {"PITCH", Power_layout::pitch},
                                    {"LEVEL_SIZE", Power_layout::level_size},
                                    {"FIRST_STAGE", first},
                                    {"LAST_STAGE", last},
                                    {"OUTPUTS", outputs},
                                    {"SERIAL", serial},
                                    {"ACROSS", across && band > 1}},
                      .arguments = shared,
                      .stages = (first ? 0b01U : 0U) | (last && outputs ? 0b10U : 0U),
                      .wide_index = wide_index});
      kernel.arguments.insert(
          kernel.arguments.end(),
          {{{"first_section"}, Argument::Index{first_section}},
           {{"first_power"}, Argument::Index{stage * layout.levels * Power_layout::level_size}}});
    }
  return plan;
}

} // namespace vsip::impl::codegen
