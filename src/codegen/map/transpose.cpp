// Launch shapes for kernels/map/transpose.cl.

#include "codegen/map/transpose.hpp"

#include "codegen/primitives.hpp"
#include "ir/canonicalise.hpp"
#include "ir/types.hpp"

#include <algorithm>
#include <bit>

namespace vsip::impl::codegen
{
namespace
{

struct Transpose_tuning
{
  std::int64_t group_size;
  /// The sides of a tile. It shrinks until it takes at most `tile_bytes`.
  std::int64_t height;
  std::int64_t width;
  std::int64_t tile_bytes;
};

constexpr Tuned<Transpose_tuning> transpose_tuning{
    .other = {256, 32, 32, 20'000},
    .nvidia = {512, 32, 128, 40'000},
    .knobs = {{{"transpose.group_size", &Transpose_tuning::group_size},
               {"transpose.width", &Transpose_tuning::width},
               {"transpose.tile_bytes", &Transpose_tuning::tile_bytes}}}};

/// With a shorter side than this, tiles are mostly empty, and the cache does better.
constexpr std::int64_t least_side = 16;

/// The dimension along which the operand's elements are closest, if that is not the last.
std::optional<int> crossing_dimension(Operand const& operand, int rank)
{
  int closest = rank - 1;
  for (int d = 0; d != rank - 1; ++d)
    if (operand.stride[d] != 0 && std::abs(operand.stride[d]) < std::abs(operand.stride[closest]))
      closest = d;
  return operand.storage && closest != rank - 1 ? std::optional(closest) : std::nullopt;
}

/// The loads that go through local memory.
struct Crossing
{
  int dimension = -1;
  std::uint64_t loads = 0;
  /// No less than the size of a struct of them.
  std::int64_t bytes = 0;
};

/// The first load that crosses the lines picks the dimension.
Crossing crossing_of(Stage const& stage)
{
  Crossing crossing;
  std::int64_t widest = 0;
  for (int n = 0; n != std::min<std::int64_t>(std::ssize(stage.loads), 64); ++n)
  {
    auto const d = crossing_dimension(stage.loads[n], stage.shape.rank);
    if (!d || stage.shape.size[*d] < least_side || (crossing.loads != 0 && d != crossing.dimension))
      continue;
    crossing.dimension = *d;
    crossing.loads |= std::uint64_t{1} << n;
    widest = std::max(widest, size_of(stage.loads[n].type));
  }
  crossing.bytes = widest * std::popcount(crossing.loads);
  return crossing;
}

} // namespace

std::optional<Kernel_plan> plan_transposing_map(Task const& task, Device_limits const& limits)
{
  static constexpr Kernel_template code{"transpose", {&files::transpose}};
  auto const& stage = task.stages.front();
  auto const& shape = stage.shape;
  auto const length = line_length(shape);
  auto const crossing = crossing_of(stage);
  if (crossing.loads == 0 || length < least_side)
    return std::nullopt;

  auto [group_size, height, width, tile_bytes] = transpose_tuning(limits);
  auto const rows = shape.size[crossing.dimension];
  while (height > least_side && height / 2 >= rows)
    height /= 2;
  while (width > least_side && width / 2 >= length)
    width /= 2;
  while (height >= least_side &&
         width * (height + 1) * crossing.bytes > std::min(tile_bytes, limits.local_memory))
    (height >= width ? height : width) /= 2;
  auto const lanes = std::min(width, subgroup_size);
  group_size = group_size_up_to(std::min(group_size, height * lanes), limits);
  if (height < least_side || group_size < std::max(height, lanes))
    return std::nullopt;

  std::int64_t lines_per_row = 1;
  for (int d = crossing.dimension + 1; d != shape.rank - 1; ++d)
    lines_per_row *= shape.size[d];
  auto const tiles_down = ceil_div(rows, height);
  auto const tiles_along = ceil_div(length, width);
  Kernel_plan plan{&task, &code, Type::i32, group_size,
                   line_count(shape) / rows * tiles_down * tiles_along};
  plan.fetched_loads = crossing.loads;
  plan.constants = {{"HEIGHT", height}, {"WIDTH", width}, {"LANES", lanes}};
  plan.arguments = {{{"length"}, Argument::Index{length}},
                    {{"rows"}, Argument::Index{rows}},
                    {{"lines_per_row"}, Argument::Index{lines_per_row}},
                    {{"tiles_down"}, Argument::Index{tiles_down}},
                    {{"tiles_along"}, Argument::Index{tiles_along}}};
  return plan;
}

} // namespace vsip::impl::codegen
