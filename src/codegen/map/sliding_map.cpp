// The launch shape for kernels/map/sliding_map.cl.

#include "codegen/map/sliding_map.hpp"

#include "codegen/primitives.hpp"
#include "ir/types.hpp"

#include <algorithm>

namespace vsip::impl::codegen
{
namespace
{

struct Sliding_tuning
{
  std::int64_t group_size;
  /// Of an item's results.
  std::int64_t run_bytes;
};

constexpr Tuned<Sliding_tuning> sliding_tuning{
    .other = {64, 16},
    .nvidia = {256, 24},
    .knobs = {{{"sliding.group_size", &Sliding_tuning::group_size},
               {"sliding.run_bytes", &Sliding_tuning::run_bytes}}}};

/// Across a 5 x 5 neighbourhood.
constexpr std::int64_t greatest_shift = 4;

/// Each pattern of shifts is a program. One with a single pair is more likely a lag that varies.
bool slides(Stage const& stage)
{
  return std::ranges::any_of(stage.loads, [&](Operand const& base) {
    int neighbours = 0;
    bool changes_line = false;
    for (auto const& load : stage.loads)
      if (auto const shift = small_shift(base, load))
      {
        ++neighbours;
        changes_line |= shift->front() != 0;
      }
    return changes_line && neighbours > 2;
  });
}

} // namespace

bool is_shifted_copy(Operand a, Operand const& b)
{
  a.offset = b.offset;
  return a.storage && a == b;
}

std::optional<Binding::Shift> small_shift(Operand const& base, Operand const& operand)
{
  auto const [down, across] = std::pair(base.stride[0], base.stride[1]);
  if (!is_shifted_copy(base, operand) || down == 0 || across == 0)
    return std::nullopt;
  for (auto lines = -greatest_shift; lines <= greatest_shift; ++lines)
    if (auto const rest = operand.offset - base.offset - lines * down;
        std::abs(rest) <= greatest_shift * std::abs(across) && rest % across == 0)
      return Binding::Shift{static_cast<int>(lines), static_cast<int>(rest / across)};
  return std::nullopt;
}

std::optional<Kernel_plan> plan_sliding_map(Task const& task, Device_limits const& limits)
{
  static constexpr Kernel_template code{"sliding_map", {&files::sliding_map}};
  auto const& stage = task.stages.front();
  auto const [lines, length] = std::pair(stage.shape.size[0], stage.shape.size[1]);
  if (stage.shape.rank != 2 || length < subgroup_size || stage.stores.empty() ||
      !stage.wraps.empty() || !slides(stage))
    return std::nullopt;

  std::int64_t bytes = 0;
  for (auto const& store : stage.stores)
    bytes += std::max(size_of(store.target.type), size_of(Type::f32));
  auto const run = std::max<std::int64_t>(sliding_tuning(limits).run_bytes / bytes, 2);
  auto const group_size = group_size_up_to(sliding_tuning(limits).group_size, limits);
  // Several tiles to a line keep the last, partial one from counting for much.
  auto const lanes = std::min(std::max(power_of_two_below(length / 8), subgroup_size), group_size);
  // A subgroup's stores start at a cache line, on each line if the pitch allows.
  auto const skew = stage.stores.back().target.offset % subgroup_size;
  auto const tiles_per_line = ceil_div(length + skew, lanes);

  Kernel_plan plan{&task, &code, Type::i32, group_size,
                   tiles_per_line * ceil_div(lines, group_size / lanes * run)};
  plan.bakes_shifts = true;
  plan.constants = {{"RUN", run}};
  plan.arguments = {{{"length"}, Argument::Index{length}},
                    {{"lines"}, Argument::Index{lines}},
                    {{"skew"}, Argument::Index{skew}},
                    {{"lane_shift"}, exponent_of(lanes)},
                    {{"tiles_per_line"}, Argument::Index{tiles_per_line}}};
  return plan;
}

} // namespace vsip::impl::codegen
