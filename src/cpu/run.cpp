#include "cpu/run.hpp"

#include "core/accumulator.hpp"
#include "cpu/division.hpp"
#include "cpu/fold.hpp"

namespace vsip::impl::cpu
{
namespace
{

void run_map(Task const& task)
{
  Division const division(task, task.passes.front());
  division.share([&](Pieces& pieces) {
    division.evaluate(pieces, [](std::int64_t, Evaluator const&, Tile const&) {});
  });
}

} // namespace

void run(Task const& task, Reduce_core const& reduce)
{
  // An extremum's positions are linear, so only the winner's need be computed.
  std::optional<Pass> values_only;
  Operand positions;
  if (auto const& pass = task.passes.front(); is_extremum(reduce.kind))
  {
    positions = pass.loads[pass.nodes[pass.position.value()].argument[0]];
    values_only.emplace(pass).position.reset();
  }

  auto const& fold = fold_for(reduce.kind, reduce.type);
  auto const element = size_of(reduce.type);
  Division const division(task, values_only ? *values_only : task.passes.front(), fold_capacity);
  std::vector<Partial> partials(division.pieces());
  division.share([&](Pieces& pieces) {
    division.evaluate(pieces, [&](std::int64_t piece, Evaluator const& pass, Tile const& tile) {
      auto const* const values = pass.fed_values<std::byte>();
      auto const walk = walk_of(positions, task.shape().rank, tile);
      if (!values_only || (walk.line_stride == walk.stride * tile.count))
        return fold.add(partials[piece], values, tile.size(), {walk.start, walk.stride});
      for (std::int64_t line = 0; line != tile.lines; ++line)
        fold.add(partials[piece], values + line * tile.count * element, tile.count,
                 {walk.start + line * walk.line_stride, walk.stride});
    });
  });
  *reduce.result = fold.result(partials);
}

void run(Task const& task)
{
  if (task.cores.empty())
    run_map(task);
  else
    std::visit([&](auto const& core) { run(task, core); }, task.cores.front());
}

} // namespace vsip::impl::cpu
