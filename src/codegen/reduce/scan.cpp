// Launch shapes for kernels/reduce/scan.cl.

#include "codegen/primitives.hpp"
#include "ir/canonicalise.hpp"

#include <algorithm>

namespace vsip::impl::codegen
{
namespace
{

struct Scan_tuning
{
  std::int64_t group_size;
  /// What an item adds up in one step, and in one of a long line.
  std::int64_t run_bytes;
  std::int64_t long_run_bytes;
  /// Lines are cut into parts until each compute unit has this many items.
  std::int64_t items_per_unit;
};

constexpr Tuned<Scan_tuning> scan_tuning{
    .other = {256, 32, 32, 2048},
    .nvidia = {128, 64, 96, 8192},
    .knobs = {{{"scan.group_size", &Scan_tuning::group_size},
               {"scan.long_run_bytes", &Scan_tuning::long_run_bytes},
               {"scan.items_per_unit", &Scan_tuning::items_per_unit}}}};

/// From here on, the idle part of a last step counts for little.
constexpr std::int64_t long_line = 1 << 16;
/// A subgroup adds up the totals of all parts before its own, so they are kept to this many a lane.
constexpr std::int64_t totals_per_lane = 64;
/// With this many items on each compute unit, cutting would not repay a second read of the input.
constexpr std::int64_t busy_unit = 1024;
/// A line of fewer steps is done sooner than a second kernel is launched.
constexpr std::int64_t steps_worth_cutting = 4;

/// Few lane counts are used, because each is a program.
std::int64_t lanes_for(Task const& task, std::int64_t group_size)
{
  constexpr std::int64_t quad = 4;
  auto const length = line_length(task.shape());
  auto const lines = line_count(task.shape());
  if (length < 2 * quad || (runs_across(task) && lines >= 256))
    return 1;
  if (runs_across(task) && length >= 2048)
    return ceil_div(group_size, std::min(power_of_two_above(lines), 2 * quad));
  return length < subgroup_size ? quad : length < 2048 ? subgroup_size : group_size;
}

} // namespace

Plan plan_primitive(Task const& task, primitive::Scan const& scan, Device_limits const& limits)
{
  static constexpr Kernel_template code{"scan", {&files::partial, &files::scan}};
  auto const& tuning = scan_tuning(limits);
  auto const lines = line_count(task.shape());
  auto const length = line_length(task.shape());
  auto const element = size_of(scan.type);

  auto const run_bytes = length < long_line ? tuning.run_bytes : tuning.long_run_bytes;
  auto const run = (length < 256 ? 4 : run_bytes / std::max<std::int64_t>(element, 4)) | 1;
  auto const group_size = group_size_up_to(
      std::min(tuning.group_size, limits.local_memory / ((run + 2) * element)), limits);
  auto const lanes = std::min(lanes_for(task, group_size), group_size);

  auto const steps = ceil_div(length, lanes * run);
  auto const most_parts =
      steps < steps_worth_cutting || lines * lanes > busy_unit * limits.compute_units
          ? 1
          : std::clamp<std::int64_t>(tuning.items_per_unit * limits.compute_units / (lines * lanes),
                                     1, totals_per_lane * lanes);
  auto const span = ceil_div(steps, most_parts) * lanes * run;
  auto const parts = ceil_div(length, span);

  Plan plan;
  Arguments arguments{{{"lines"}, Argument::Index{lines}},
                      {{"length"}, Argument::Index{length}},
                      {{"parts"}, Argument::Index{parts}},
                      {{"span"}, Argument::Index{span}}};
  auto const add_kernel = [&](bool totals_only) {
    plan.kernels.push_back(Kernel_plan{.task = &task,
                                       .kernel_template = &code,
                                       .type = scan.type,
                                       .group_size = group_size,
                                       .groups = ceil_div(lines * parts, group_size / lanes),
                                       .constants = {{"LANES", lanes},
                                                     {"ACROSS", lanes > 1 && runs_across(task)},
                                                     {"RUN", run},
                                                     {"COMPENSATED", is_inexact(scan.type)},
                                                     {"IN_PARTS", parts > 1},
                                                     {"TOTALS_ONLY", totals_only}},
                                       .arguments = arguments,
                                       .stages = totals_only ? 0b01U : 0b11U,
                                       .wide_index = length + span > narrow_index_limit});
  };
  if (parts > 1)
  {
    arguments.push_back({{"totals"}, plan.add_scratch(scan.type, lines * parts)});
    add_kernel(true);
  }
  add_kernel(false);
  return plan;
}

} // namespace vsip::impl::codegen
