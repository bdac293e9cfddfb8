// Launch shapes for kernels/sum.cl and kernels/scan.cl.

#include "codegen/cores.hpp"
#include "core/arrange.hpp"
#include "core/types.hpp"

#include <algorithm>

namespace vsip::impl::codegen
{
namespace
{

/// Enough neighbouring items to read whole cache lines.
constexpr std::int64_t narrow_team = 32;

/// `lanes` items, at most a group, share each of `teams` jobs.
Kernel_plan plan_teams(Task const& task, Skeleton const& skeleton, Type type, std::int64_t teams,
                       std::int64_t lanes, Device_limits const& limits)
{
  auto const group_size = group_size_up_to(256, limits);
  lanes = std::min(lanes, group_size);
  Kernel_plan plan{&task, &skeleton, type, group_size, ceil_div(teams, group_size / lanes)};
  plan.constants = {{"LANES", lanes}, {"COMPENSATED", is_inexact(type)}};
  plan.arguments = {{{"length"}, Argument::Index{line_length(task.shape())}}};
  return plan;
}

} // namespace

Plan plan_core(Task const& task, Sum_core const& sum, Device_limits const& limits)
{
  static constexpr Skeleton skeleton{"sum", {&files::partial, &files::sum}};
  auto const& terms = task.passes.front();
  auto const& results = task.passes.back().shape;
  auto const length = line_length(terms.shape);

  bool const lines_are_contiguous = std::ranges::all_of(terms.loads, [&](Operand const& load) {
    return std::abs(load.stride[terms.shape.rank - 1]) <= 1;
  });
  bool const too_few_to_fill_the_device = results.count() < 16 * limits.compute_units;
  std::int64_t lanes = 1;
  if (too_few_to_fill_the_device && length >= 1024)
    lanes = 256;
  else if (lines_are_contiguous && length >= 2 * narrow_team)
    lanes = narrow_team;

  auto plan = plan_teams(task, skeleton, sum.type, results.count(), lanes, limits);
  plan.arguments.insert(plan.arguments.end(),
                        {{{"rows"}, Argument::Index{line_count(terms.shape) / results.count()}},
                         {{"outputs"}, Argument::Index{results.count()}},
                         {{"output_length"}, Argument::Index{line_length(results)}}});
  return plan;
}

Plan plan_core(Task const& task, Scan_core const& scan, Device_limits const& limits)
{
  static constexpr Skeleton skeleton{"scan", {&files::partial, &files::scan}};
  auto const lines = line_count(task.shape());
  auto const length = line_length(task.shape());
  bool const one_item_for_each_line = length < narrow_team || (runs_across(task) && lines >= 256);
  auto plan = plan_teams(task, skeleton, scan.type, lines,
                         one_item_for_each_line ? 1
                         : length < 1024        ? narrow_team
                                                : 256,
                         limits);
  plan.constants.push_back({"RUN", 4});
  plan.arguments.push_back({{"lines"}, Argument::Index{lines}});
  return plan;
}

} // namespace vsip::impl::codegen
