// An elementwise recurrence. A thread takes a tile of elements through all the turns, so the
// carried values stay in its cache.

#include "cpu/evaluator.hpp"
#include "cpu/ranges.hpp"
#include "cpu/run.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// Each element of an operand that lies along the turns keeps a cache line of its own in use.
constexpr std::int64_t narrow_tile = 64;
constexpr double nanoseconds_per_access = 0.2;

/// The same stage with the turns as its first dimension, and at least one more.
Stage with_turns_first(Stage stage)
{
  auto const rank = stage.shape.rank;
  auto const rotate = [&](auto& values) {
    std::rotate(values.begin(), values.begin() + rank - 1, values.begin() + rank);
  };
  rotate(stage.shape.size);
  for_each_operand(stage, [&](Operand& operand) { rotate(operand.stride); });
  if (rank == 1)
    stage.shape.size[stage.shape.rank++] = 1;
  return stage;
}

} // namespace

void run(Task const& task, primitive::Serial const&)
{
  auto const stage = with_turns_first(task.stages.front());
  auto const& shape = stage.shape;
  auto const turns = shape.size[0];
  auto const length = line_length(shape);
  auto const lines = line_count(shape) / turns;

  double nanoseconds = 0;
  bool is_strided = false;
  for_each_operand(stage, [&](Operand const& operand) {
    nanoseconds += nanoseconds_per_access * elements(shape);
    is_strided |= operand.storage && std::abs(operand.stride[shape.rank - 1]) > lines_across;
  });
  auto const threads = threads_for(nanoseconds);
  auto const share = ceil_div(lines * length, threads * narrow_tile) * narrow_tile;
  auto const width = is_strided ? narrow_tile : std::min(share, tile_capacity);
  auto const tiles = ceil_div(length, width);

  for_each_range(lines * tiles, threads, [&](Range range) {
    Evaluator evaluator(stage);
    for (auto n = range.first; n != range.end; ++n)
    {
      // Lines may share their inputs, so they take turns.
      auto const first = n / lines * width;
      Tile tile{{}, 1, first, std::min(width, length - first)};
      auto line = n % lines;
      for (int d = shape.rank - 2; d > 0; line /= shape.size[d--])
        tile.origin[d] = line % shape.size[d];
      for (; tile.origin[0] != turns; ++tile.origin[0])
        evaluator.run(tile);
    }
  });
}

} // namespace vsip::impl::cpu
