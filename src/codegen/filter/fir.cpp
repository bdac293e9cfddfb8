// FIR filters: short ones by kernels/filter/fir.cl, long ones by kernels/filter/overlap_save.cl,
// and those that interpolate, or are long and must be summed directly, by
// kernels/filter/resample.cl. The taps' values are data, so filters of one length and rate share a
// program. Each line of the task is a channel.

#include "codegen/fft/factors.hpp"
#include "codegen/fft/pipeline.hpp"
#include "codegen/primitives.hpp"
#include "ir/canonicalise.hpp"
#include "ir/types.hpp"

#include <algorithm>

namespace vsip::impl::codegen
{
namespace
{

struct Fir_tuning
{
  /// With more taps than these for each input, overlap-save is faster.
  std::int64_t max_real_branch;
  std::int64_t max_complex_branch;
  std::int64_t group_size;
  /// The consecutive sums of an item.
  std::int64_t run;
  std::int64_t min_segment;
  /// Of a resampler's inputs, in local memory at once.
  std::int64_t chunk_bytes;
};

constexpr Tuned<Fir_tuning> fir_tuning{.other = {40, 24, 128, 8, 1024, 16384},
                                       .nvidia = {40, 24, 128, 8, 1024, 16384},
                                       .knobs = {{{"fir.group_size", &Fir_tuning::group_size}}}};

/// Fewer neighbouring items than these would not use whole sectors of memory.
constexpr std::int64_t least_lanes = 8;
/// For short channels, of which a work-group transforms several.
constexpr std::int64_t least_segment_of_many = 128;
/// The size of a `Findings` in kernels/filter/outliers.cl.
constexpr std::int64_t words_of_findings = 8;
/// Its `spoiled_parts` have two for each chunk of a line.
constexpr std::int64_t words_of_spoiled_parts = 128;

bool is_short(primitive::Fir const& fir, Device_limits const& limits)
{
  return ceil_div(fir.length, fir.decimation) <= (is_complex(fir.type)
                                                      ? fir_tuning(limits).max_complex_branch
                                                      : fir_tuning(limits).max_real_branch);
}

/// The filter's order, rounded up so that segments start on cache lines.
std::int64_t overlap_of(primitive::Fir const& fir) { return ceil_div(fir.length - 1, 32) * 32; }

/// Long segments waste little on the overlap, but cost more for each value.
std::int64_t longest_segment(primitive::Fir const& fir, Device_limits const& limits)
{
  auto const overlap = overlap_of(fir);
  return std::max(fir_tuning(limits).min_segment,
                  power_of_two_above(overlap * (overlap <= 512 ? 6 : 3)));
}

std::int64_t outputs_of(Task const& task) { return line_length(task.stages.back().shape); }

/// The inputs up to the last output's newest one.
std::int64_t reach_of(Task const& task, primitive::Fir const& fir)
{
  return fir.phase + (outputs_of(task) - 1) * fir.decimation + 1;
}

/// What kernels/filter/fir_input.cl and every form need, for channels of that many parts.
Kernel_plan common_plan(Task const& task, primitive::Fir const& fir, std::int64_t parts)
{
  auto const length = line_length(task.shape());
  auto const channels = line_count(task.shape());
  auto const order = (fir.length - 1) / fir.interpolation;
  auto const interior_end =
      std::min(length - (fir.is_streaming() ? order : 0), reach_of(task, fir));
  Kernel_plan plan{&task, nullptr, fir.type, 0, 0};
  plan.constants = {{"DECIMATION", fir.decimation},
                    {"STREAMING", fir.is_streaming()},
                    {"COMPLEX", is_complex(fir.type)},
                    {"TAPS_BY_LINE", fir.has_taps_by_line},
                    {"ACROSS", runs_across(task)}};
  plan.wide_index = channels * std::max(fir.length, parts) > narrow_index_limit;
  plan.arguments = {{{"length"}, Argument::Index{length}},
                    {{"interior_end"}, Argument::Index{interior_end}},
                    {{"outputs"}, Argument::Index{outputs_of(task)}},
                    {{"phase"}, Argument::Index{fir.phase}},
                    {{"order"}, Argument::Index{order}},
                    {{"taps"}, Argument::Buffer{fir.taps, fir.type, false}}};
  plan.arguments.push_back({{"parts"}, Argument::Index{parts}});
  if (channels > 1)
    plan.arguments.push_back({{"channels"}, Argument::Index{channels}});
  if (fir.is_streaming())
    plan.arguments.insert(plan.arguments.end(),
                          {{{"primed"}, Argument::Index{fir.primed}},
                           {{"history"}, Argument::Buffer{fir.history, fir.type, false}},
                           {{"next_history"}, Argument::Buffer{fir.next_history, fir.type, true}}});
  return plan;
}

/// How many items of a group should share a channel, if each makes `run` outputs.
std::int64_t lanes_for(Task const& task, primitive::Fir const& fir, std::int64_t run,
                       std::int64_t group_size)
{
  auto const channels = line_count(task.shape());
  if (channels == 1)
    return group_size;
  auto const most = runs_across(task)
                        ? group_size / power_of_two_above(std::min(channels, subgroup_size / 2))
                        : group_size;
  return std::min({power_of_two_above(ceil_div(line_length(task.shape()), fir.decimation * run)),
                   std::max(most, least_lanes), group_size});
}

Plan plan_direct(Task const& task, primitive::Fir const& fir, Device_limits const& limits)
{
  static constexpr Kernel_template code{"fir",
                                        {&files::multiply_add, &files::fir_input, &files::fir}};
  auto const element = size_of(fir.type);
  // Enough neighbouring branches to use whole sectors of memory.
  auto const branches = ceil_div(fir.decimation, ceil_div(fir.decimation, 32 / element));
  auto const run = fir_tuning(limits).run / (branches * element > 8 ? 2 : 1);
  auto const halo = ceil_div(ceil_div(fir.length, fir.decimation), run) * run;

  auto group_size = group_size_up_to(fir_tuning(limits).group_size, limits);
  auto lanes = lanes_for(task, fir, run, group_size);
  while (group_size / lanes * branches * (halo / run + lanes + 1) * (run + 1) * element >
         limits.local_memory)
  {
    group_size /= 2;
    lanes = std::min(lanes, group_size);
  }
  // A further slot owns any inputs that follow the last output.
  auto const slots = outputs_of(task) + (reach_of(task, fir) < line_length(task.shape()) ? 1 : 0);
  auto const parts = ceil_div(slots, lanes * run);

  auto plan = common_plan(task, fir, parts);
  plan.kernel_template = &code;
  plan.group_size = group_size;
  plan.groups = ceil_div(line_count(task.shape()) * parts, group_size / lanes);
  plan.constants.insert(plan.constants.end(), {{"TAPS", fir.length},
                                               {"BRANCHES", branches},
                                               {"RUN", run},
                                               {"HALO", halo},
                                               {"LANES", lanes}});
  // The last tile reaches this far past the input.
  plan.wide_index |=
      ((parts + group_size / lanes - 1) * lanes * run + halo + 1) * fir.decimation + fir.phase >
      narrow_index_limit;
  return plan;
}

Plan plan_resampler(Task const& task, primitive::Fir const& fir, Device_limits const& limits)
{
  static constexpr Kernel_template code{
      "resample", {&files::multiply_add, &files::fir_input, &files::resample}};
  constexpr std::int64_t run = 4;
  auto const group_size = group_size_up_to(fir_tuning(limits).group_size, limits);
  auto const tile = group_size * run;
  auto const parts = std::max<std::int64_t>(1, ceil_div(outputs_of(task), tile));
  auto const chunk =
      std::min(ceil_div(tile * fir.decimation + fir.length, fir.interpolation) + 1,
               std::min(fir_tuning(limits).chunk_bytes, limits.local_memory) / size_of(fir.type));

  auto plan = common_plan(task, fir, parts);
  plan.kernel_template = &code;
  plan.group_size = group_size;
  plan.groups = line_count(task.shape()) * parts;
  plan.constants.insert(plan.constants.end(),
                        {{"TAPS", fir.length},
                         {"INTERPOLATION", fir.interpolation},
                         {"RUN", run},
                         {"CHUNK", chunk},
                         {"STORES_INPUT", !task.stages.front().stores.empty()}});
  plan.wide_index |= fir.phase + parts * tile * fir.decimation + fir.length > narrow_index_limit;
  return plan;
}

Plan plan_overlap_save(Task const& task, primitive::Fir const& fir, Device_limits const& limits)
{
  auto const type = complex_type(fir.type);
  auto const overlap = overlap_of(fir);
  auto const span =
      fir.is_streaming() ? line_length(task.shape()) : reach_of(task, fir) - fir.phase;
  auto const channels = line_count(task.shape());
  auto const segments_per_line = is_complex(fir.type) ? 1 : 2;
  auto const enough =
      channels == 1 ? std::max(fir_tuning(limits).min_segment, overlap + span)
                    : std::max(least_segment_of_many, overlap + ceil_div(span, segments_per_line));
  auto const segment = std::min(longest_segment(fir, limits), power_of_two_above(enough));
  auto const parts =
      std::max<std::int64_t>(1, ceil_div(span, (segment - overlap) * segments_per_line));

  auto const lines = channels * parts;

  Plan plan;
  auto const spectra = fir.has_taps_by_line ? channels : 1;
  auto spectrum = plan.add_scratch(type, spectra * segment);
  auto const findings = plan.add_scratch(Type::u32, lines * words_of_findings);
  auto const spoiled_parts = plan.add_scratch(Type::u32, lines * words_of_spoiled_parts);
  Kernel_plan of_taps{&task, nullptr, type, 0, 0};
  // Spare lines of the taps' transform run on idle compute units, and share the clearing.
  constexpr std::int64_t cleared_by_line = least_segment_of_many;
  of_taps.constants = {{"COMPLEX", is_complex(fir.type)}, {"CLEARED_BY_LINE", cleared_by_line}};
  of_taps.arguments = {{{"order"}, Argument::Index{fir.length - 1}},
                       {{"taps"}, Argument::Buffer{fir.taps, fir.type, false}},
                       {{"spectrum"}, spectrum},
                       {{"spectra"}, Argument::Index{spectra}},
                       {{"findings"}, findings},
                       {{"guarded_lines"}, Argument::Index{lines}}};
  of_taps.wide_index = spectra * segment > narrow_index_limit;
  fft::add_kernels(plan,
                   {type, segment, {}, {}, {&files::fir_spectrum}, {{{"taps"}, {"spectrum"}}}},
                   std::max(spectra, ceil_div(lines, cleared_by_line)), of_taps, limits);

  auto common = common_plan(task, fir, parts);
  spectrum.written = false;
  common.arguments.insert(common.arguments.end(), {{{"overlap"}, Argument::Index{overlap}},
                                                   {{"spectrum"}, spectrum},
                                                   {{"findings"}, findings},
                                                   {{"spoiled_parts"}, spoiled_parts}});
  common.wide_index |=
      std::max(fir.phase + span + 2 * segment, lines * words_of_spoiled_parts) > narrow_index_limit;
  constexpr fft::Callback enter{
      .name = "enter", .stages = 0b1, .has_edges = true, .after = "MEASURE"};
  constexpr fft::Callback filter{.name = "filter_channel", .stages = 0b1, .before = "SURVEY"};
  constexpr fft::Callback leave{
      .name = "leave", .stages = 0b11, .has_edges = true, .before = "END_IF_REPAIRED"};
  bool const across = channels >= least_lanes && runs_across(task) &&
                      fft::best_factors(type, segment, {true, true}, limits);
  fft::add_kernels(plan,
                   {type,
                    segment,
                    {across, across},
                    {},
                    {&files::multiply_add, &files::fir_input, &files::overlap_save},
                    {enter, filter, leave},
                    &files::outliers},
                   lines, common, limits);
  return plan;
}

} // namespace

char const* refusal_of(Task const&, primitive::Fir const& fir, Device_limits const& limits)
{
  return unless_it_fits(!fir.may_use_transforms() || is_short(fir, limits) ||
                        longest_segment(fir, limits) <=
                            fft::max_length(complex_type(fir.type), limits));
}

Plan plan_primitive(Task const& task, primitive::Fir const& fir, Device_limits const& limits)
{
  if (fir.interpolation == 1 && is_short(fir, limits))
    return plan_direct(task, fir, limits);
  return fir.may_use_transforms() ? plan_overlap_save(task, fir, limits)
                                  : plan_resampler(task, fir, limits);
}

} // namespace vsip::impl::codegen
