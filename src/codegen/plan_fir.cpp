// FIR filters: short ones by kernels/fir.cl, and long ones by kernels/overlap_save.cl. The taps'
// values are data, so filters of one length and decimation share a program.

#include "codegen/cores.hpp"
#include "codegen/fft/factors.hpp"
#include "codegen/fft/pipeline.hpp"
#include "core/arrange.hpp"
#include "core/types.hpp"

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
};

constexpr Tuned<Fir_tuning> tuning{.other = {40, 24, 128, 8, 1024},
                                   .nvidia = {40, 24, 128, 8, 1024}};

bool is_direct(Fir_core const& fir, Device_limits const& limits)
{
  return ceil_div(fir.length, fir.decimation) <= (is_complex(fir.type)
                                                      ? tuning(limits).max_complex_branch
                                                      : tuning(limits).max_real_branch);
}

/// The filter's order, rounded up so that segments start on cache lines.
std::int64_t overlap_of(Fir_core const& fir) { return ceil_div(fir.length - 1, 32) * 32; }

/// Long segments waste little on the overlap, but cost more for each value.
std::int64_t longest_segment(Fir_core const& fir, Device_limits const& limits)
{
  auto const overlap = overlap_of(fir);
  return std::max(tuning(limits).min_segment,
                  power_of_two_above(overlap * (overlap <= 512 ? 6 : 3)));
}

std::int64_t outputs_of(Task const& task) { return line_length(task.passes.back().shape); }

/// The inputs up to the last output's newest one.
std::int64_t reach_of(Task const& task, Fir_core const& fir)
{
  return fir.phase + (outputs_of(task) - 1) * fir.decimation + 1;
}

/// What kernels/fir_input.cl and both forms need.
Kernel_plan common_plan(Task const& task, Fir_core const& fir)
{
  auto const length = line_length(task.shape());
  auto const order = fir.length - 1;
  auto const interior_end =
      std::min(length - (fir.is_streaming() ? order : 0), reach_of(task, fir));
  Kernel_plan plan{&task, nullptr, fir.type, 0, 0};
  plan.constants = {{"DECIMATION", fir.decimation},
                    {"STREAMING", fir.is_streaming()},
                    {"COMPLEX", is_complex(fir.type)}};
  plan.arguments = {{{"length"}, Argument::Index{length}},
                    {{"interior_end"}, Argument::Index{interior_end}},
                    {{"outputs"}, Argument::Index{outputs_of(task)}},
                    {{"phase"}, Argument::Index{fir.phase}},
                    {{"order"}, Argument::Index{order}},
                    {{"taps"}, Argument::Buffer{fir.taps, fir.type, false}}};
  if (fir.is_streaming())
    plan.arguments.insert(plan.arguments.end(),
                          {{{"primed"}, Argument::Index{fir.primed}},
                           {{"history"}, Argument::Buffer{fir.history, fir.type, false}},
                           {{"next_history"}, Argument::Buffer{fir.next_history, fir.type, true}}});
  return plan;
}

Plan plan_direct(Task const& task, Fir_core const& fir, Device_limits const& limits)
{
  static constexpr Skeleton skeleton{"fir", {&files::multiply_add, &files::fir_input, &files::fir}};
  auto const element = size_of(fir.type);
  // Enough neighbouring branches to use whole sectors of memory.
  auto const branches = ceil_div(fir.decimation, ceil_div(fir.decimation, 32 / element));
  auto const run = tuning(limits).run / (branches * element > 8 ? 2 : 1);
  auto const halo = ceil_div(ceil_div(fir.length, fir.decimation), run) * run;

  auto plan = common_plan(task, fir);
  plan.skeleton = &skeleton;
  plan.group_size = group_size_up_to(tuning(limits).group_size, limits);
  while (branches * (halo / run + plan.group_size + 1) * (run + 1) * element > limits.local_memory)
    plan.group_size /= 2;
  // One slot more than there are outputs, to own the inputs that follow the last one.
  plan.groups = ceil_div(outputs_of(task) + 1, plan.group_size * run);
  plan.constants.insert(
      plan.constants.end(),
      {{"TAPS", fir.length}, {"BRANCHES", branches}, {"RUN", run}, {"HALO", halo}});
  // The last tile reaches this far past the input.
  plan.wide_index = (plan.groups * plan.group_size * run + halo + 1) * fir.decimation + fir.phase >
                    narrow_index_limit;
  return plan;
}

Plan plan_overlap_save(Task const& task, Fir_core const& fir, Device_limits const& limits)
{
  auto const type = complex_type(fir.type);
  auto const overlap = overlap_of(fir);
  auto const span =
      fir.is_streaming() ? line_length(task.shape()) : reach_of(task, fir) - fir.phase;
  auto const segment =
      std::min(longest_segment(fir, limits),
               std::max(tuning(limits).min_segment, power_of_two_above(overlap + span)));
  auto const lines = ceil_div(ceil_div(span, segment - overlap), is_complex(fir.type) ? 1 : 2);

  Plan plan;
  auto spectrum = plan.add_scratch(type, segment);
  Kernel_plan of_taps{&task, nullptr, type, 0, 0};
  of_taps.constants = {{"COMPLEX", is_complex(fir.type)}};
  of_taps.arguments = {{{"order"}, Argument::Index{fir.length - 1}},
                       {{"taps"}, Argument::Buffer{fir.taps, fir.type, false}},
                       {{"spectrum"}, spectrum}};
  fft::add_kernels(plan,
                   {type, segment, {}, {}, {&files::fir_spectrum}, {{{"taps"}, {"spectrum"}}}}, 1,
                   of_taps, limits);

  auto common = common_plan(task, fir);
  spectrum.written = false;
  common.arguments.insert(common.arguments.end(),
                          {{{"overlap"}, Argument::Index{overlap}}, {{"spectrum"}, spectrum}});
  common.wide_index = fir.phase + span + 2 * segment > narrow_index_limit;
  constexpr fft::Junction enter{.name = "enter", .passes = 0b1, .has_edges = true};
  constexpr fft::Junction leave{
      .name = "leave", .passes = 0b11, .has_edges = true, .repairs = true};
  fft::add_kernels(plan,
                   {type,
                    segment,
                    {},
                    {},
                    {&files::multiply_add, &files::fir_input, &files::overlap_save},
                    {enter, fft::filter, leave}},
                   std::max<std::int64_t>(lines, 1), common, limits);
  return plan;
}

} // namespace

bool can_plan(Task const&, Fir_core const& fir, Device_limits const& limits)
{
  return is_direct(fir, limits) ||
         longest_segment(fir, limits) <= fft::max_length(complex_type(fir.type), limits);
}

Plan plan_core(Task const& task, Fir_core const& fir, Device_limits const& limits)
{
  return is_direct(fir, limits) ? plan_direct(task, fir, limits)
                                : plan_overlap_save(task, fir, limits);
}

} // namespace vsip::impl::codegen
