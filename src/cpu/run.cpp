#include "cpu/run.hpp"

#include "cpu/fold.hpp"
#include "cpu/partition.hpp"
#include "ir/numerics/accumulator.hpp"

namespace vsip::impl::cpu
{
namespace
{

void run_map(Task const& task)
{
  Partition const partition(task, task.stages.front());
  partition.share([&](Pieces& pieces) {
    partition.evaluate(pieces, [](std::int64_t, Evaluator const&, Tile const&) {});
  });
}

} // namespace

void run(Task const& task, primitive::Reduce const& reduce)
{
  // An extremum's positions are linear, so only the winner's need be computed.
  std::optional<Stage> values_only;
  Operand positions;
  if (auto const& stage = task.stages.front(); is_extremum(reduce.kind))
  {
    positions = stage.loads[stage.nodes[stage.position.value()].argument[0]];
    values_only.emplace(stage).position.reset();
  }

  auto const& fold = fold_for(reduce.kind, reduce.type);
  auto const element = size_of(reduce.type);
  Partition const partition(task, values_only ? *values_only : task.stages.front(), fold_capacity);
  std::vector<Partial> partials(partition.pieces());
  partition.share([&](Pieces& pieces) {
    partition.evaluate(pieces, [&](std::int64_t piece, Evaluator const& stage, Tile const& tile) {
      auto const* const values = stage.fed_values<std::byte>();
      auto const walk = walk_of(positions, task.shape().rank, tile);
      if (!values_only || (walk.line_stride == walk.stride * tile.count))
        return fold.add(partials[piece], values, tile.size(), {walk.start, walk.stride});
      for (std::int64_t line = 0; line != tile.lines; ++line)
        fold.add(partials[piece], values + line * tile.count * element, tile.count,
                 {walk.start + line * walk.line_stride, walk.stride});
    });
  });
  auto const result = fold.result(partials);
  if (auto const& output = reduce.output; output.storage)
    std::memcpy(output.storage->host() + output.offset * element, result.value.bytes, element);
  else
    *reduce.result = result;
}

void run(Task const& task)
{
  if (task.primitives.empty())
    run_map(task);
  else
    std::visit([&](auto const& primitive) { run(task, primitive); }, task.primitives.front());
}

} // namespace vsip::impl::cpu
