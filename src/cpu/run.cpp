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

using Partials = std::vector<Partial>;

/// Evaluates `stage` in place of the task's own, and calls `add(partial, evaluator, tile)`.
Partials fold_tiles(Task const& task, Stage const& stage, auto const& add)
{
  Partition const partition(task, stage, fold_capacity);
  Partials partials(partition.pieces());
  partition.share([&](Pieces& pieces) {
    partition.evaluate(pieces, [&](std::int64_t piece, Evaluator const& values, Tile const& tile) {
      add(partials[piece], values, tile);
    });
  });
  return partials;
}

/// Positions are linear, so only the winner's need be computed.
Partials find_extrema(Task const& task, Fold const& fold, std::int64_t element_size)
{
  auto stage = task.stages.front();
  auto const positions = stage.loads[stage.nodes[stage.position.value()].argument[0]];
  stage.position.reset();
  return fold_tiles(task, stage, [&](Partial& partial, Evaluator const& fed, Tile const& tile) {
    auto const* const values = fed.fed_values<std::byte>();
    auto const walk = walk_of(positions, task.shape().rank, tile);
    if (walk.line_stride == walk.stride * tile.count)
      return fold.add(partial, values, tile.size(), {walk.start, walk.stride});
    for (std::int64_t line = 0; line != tile.lines; ++line)
      fold.add(partial, values + line * tile.count * element_size, tile.count,
               {walk.start + line * walk.line_stride, walk.stride});
  });
}

/// If the last function can be a part of the sum, the stage gives its arguments instead.
std::optional<Partials> add_up_terms(Task const& task)
{
  auto const& own = task.stages.front();
  auto const& last = own.nodes[own.feed.value()];
  auto const add = last.arity != 0 && own.stores.empty() && &last == &own.nodes.back()
                       ? sum_of_terms(last.op, own.nodes[last.argument[0]].type)
                       : nullptr;
  if (!add)
    return std::nullopt;
  auto stage = own;
  stage.nodes.pop_back();
  stage.feed = last.argument[0];
  stage.position = last.argument[last.arity - 1];
  return fold_tiles(task, stage, [&](Partial& partial, Evaluator const& fed, Tile const& tile) {
    add(partial, fed.fed_values<void>(), fed.positions(), tile.size());
  });
}

Partials partials_of(Task const& task, primitive::Reduce const& reduce, Fold const& fold)
{
  if (is_extremum(reduce.kind))
    return find_extrema(task, fold, size_of(reduce.type));
  if (auto sums = reduce.kind == Reduction::sum ? add_up_terms(task) : std::nullopt)
    return std::move(*sums);
  return fold_tiles(task, task.stages.front(),
                    [&](Partial& partial, Evaluator const& fed, Tile const& tile) {
                      fold.add(partial, fed.fed_values<void>(), tile.size(), {});
                    });
}

} // namespace

void run(Task const& task, primitive::Reduce const& reduce)
{
  auto const& fold = fold_for(reduce.kind, reduce.type);
  auto partials = partials_of(task, reduce, fold);
  auto const result = fold.result(partials);
  auto const element = size_of(reduce.type);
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
