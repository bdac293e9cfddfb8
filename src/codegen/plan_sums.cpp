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

} // namespace vsip::impl::codegen
