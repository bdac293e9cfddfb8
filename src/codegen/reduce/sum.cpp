// Launch shapes for kernels/reduce/sum.cl.

#include "codegen/linalg/product.hpp"
#include "codegen/primitives.hpp"
#include "ir/canonicalise.hpp"
#include "ir/types.hpp"

#include <algorithm>

namespace vsip::impl::codegen
{
namespace
{

struct Sum_tuning
{
  std::int64_t group_size;
  /// The terms that an item has in flight.
  std::int64_t unroll;
  /// How many items on each compute unit hide the memory's latency.
  std::int64_t items_per_unit;
};

constexpr Tuned<Sum_tuning> sum_tuning{.other = {256, 4, 1024}, .nvidia = {256, 8, 4096}};

/// Each output adds up `rows` lines of `length` terms.
struct Sums
{
  std::int64_t outputs;
  std::int64_t rows;
  std::int64_t length;
  /// Whether neighbours in memory belong to different outputs.
  bool across;
  /// Whether the terms are an earlier kernel's sums, not the values of stage 0.
  bool of_partials = false;
};

/// Each output's lines are cut into `parts`, and `lanes` items share each part.
struct Sharing
{
  std::int64_t lanes;
  std::int64_t parts;
};

bool lies_across_outputs(Operand const& load, Task const& task)
{
  auto const& outputs = task.stages.back().shape;
  auto const across = std::abs(load.stride[outputs.rank - 1]);
  return load.storage && line_length(outputs) > 1 && across != 0 &&
         across < std::abs(load.stride[task.shape().rank - 1]);
}

Sharing share_out(Sums const& sums, Device_limits const& limits)
{
  auto const& tuned = sum_tuning(limits);
  auto const group_size = group_size_up_to(tuned.group_size, limits);
  auto const items_per_output = ceil_div(limits.compute_units * tuned.items_per_unit, sums.outputs);

  // Few lane counts are used, because each is a program. The items that read side by side are
  // a narrow subgroup, or fewer if most of a subgroup would be idle.
  constexpr std::int64_t quad = 4;
  std::int64_t lanes = 1;
  if (sums.across)
  {
    // Many partial sums have few outputs, and then only one kernel's latency counts.
    if (sums.of_partials && sums.length >= 2 * group_size)
      lanes = group_size / quad;
    else if (items_per_output > 1 && sums.length >= subgroup_size)
      lanes = group_size / std::clamp(power_of_two_above(sums.outputs), quad, subgroup_size);
  }
  else if (sums.length >= group_size * tuned.unroll && items_per_output > 2 * subgroup_size)
    lanes = group_size;
  else if (sums.length >= subgroup_size)
    lanes = sums.length >= subgroup_size * tuned.unroll ? subgroup_size : quad;
  lanes = std::clamp<std::int64_t>(lanes, 1, group_size);

  // A second kernel must save each item many trips to memory to be worth its launch.
  auto const trips = sums.length / (lanes * tuned.unroll);
  auto const parts = std::min(items_per_output / lanes, trips / 2);
  return {lanes, trips * sums.rows >= 16 && parts > 1 ? parts : 1};
}

/// See kernels/reduce/sum.cl. A Maximum is planned as a Sum that also keeps positions.
Kernel_plan plan_sums(Task const& task, Type type, Sums const& sums, Sharing sharing,
                      Device_limits const& limits)
{
  static constexpr Kernel_template summing{
      "sum", {&files::partial, &files::pairwise, &files::sum}, true};
  static constexpr Kernel_template comparing{summing.kernel_name, summing.files};
  auto const& tuned = sum_tuning(limits);
  auto const group_size = group_size_up_to(tuned.group_size, limits);
  auto const groups_per_part = ceil_div(sums.outputs, group_size / sharing.lanes);
  auto const unroll = task.stages.front().nodes.size() > 16 ? 2 : tuned.unroll;
  bool const is_maximum = task.first_as<primitive::Maximum>() != nullptr;
  Kernel_plan plan{&task, is_maximum ? &comparing : &summing, type, group_size,
                   groups_per_part * sharing.parts};
  plan.constants = {{"LANES", sharing.lanes},
                    {"ACROSS", sums.across && sharing.lanes > 1},
                    {"UNROLL", unroll},
                    {"TO_PARTIALS", sharing.parts > 1},
                    {"FROM_PARTIALS", sums.of_partials},
                    {"EXTREMUM", is_maximum},
                    {"MAXIMUM", is_maximum},
                    {"INDICES", task.stages.back().takes_primitive_index()},
                    {"COMPENSATED", is_inexact(type) && !is_maximum}};
  plan.arguments = {{{"length"}, Argument::Index{sums.length}},
                    {{"rows"}, Argument::Index{sums.rows}},
                    {{"outputs"}, Argument::Index{sums.outputs}},
                    {{"output_length"}, Argument::Index{line_length(task.stages.back().shape)}},
                    {{"parts"}, Argument::Index{sharing.parts}},
                    {{"groups_per_part"}, Argument::Index{groups_per_part}}};
  return plan;
}

/// If `first` leaves each output in several parts, a second kernel joins them.
Plan joining_parts(Kernel_plan first, std::int64_t parts, Device_limits const& limits)
{
  if (parts == 1)
    return first;

  auto const& task = *first.task;
  auto const type = first.type;
  auto const outputs = task.stages.back().shape.count();
  Sums const totals{outputs, 1, parts, true, true};
  auto second = plan_sums(task, type, totals, {share_out(totals, limits).lanes, 1}, limits);
  first.stages = 1U << 0;
  second.stages = 1U << 1;

  Plan plan;
  auto const partials = plan.add_scratch(type, parts * outputs);
  plan.kernels = {std::move(first), std::move(second)};
  for (auto& kernel : plan.kernels)
    kernel.arguments.push_back({{"partials"}, partials});
  if (task.first_as<primitive::Maximum>())
    for (auto const positions = plan.add_scratch(Type::i64, parts * outputs);
         auto& kernel : plan.kernels)
      kernel.arguments.push_back({{"positions"}, positions});
  return plan;
}

Plan plan_fold(Task const& task, Type type, Device_limits const& limits)
{
  auto const& terms = task.stages.front();
  auto const outputs = task.stages.back().shape.count();
  auto const length = line_length(terms.shape);
  bool const across = std::ranges::any_of(
      terms.loads, [&](Operand const& load) { return lies_across_outputs(load, task); });
  Sums const sums{outputs, line_count(terms.shape) / outputs, length, across};
  auto const sharing = share_out(sums, limits);
  return joining_parts(plan_sums(task, type, sums, sharing, limits), sharing.parts, limits);
}

} // namespace

Plan plan_primitive(Task const& task, primitive::Sum const& sum, Device_limits const& limits)
{
  if (auto product = plan_product(task, limits))
    return joining_parts(std::move(product->kernel), product->parts, limits);
  return plan_fold(task, sum.type, limits);
}

Plan plan_primitive(Task const& task, primitive::Maximum const& maximum,
                    Device_limits const& limits)
{
  return plan_fold(task, maximum.type, limits);
}

} // namespace vsip::impl::codegen
