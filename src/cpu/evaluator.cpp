#include "cpu/evaluator.hpp"

#include "core/types.hpp"

namespace vsip::impl::cpu
{
namespace
{

std::int64_t capacity_of(Pass const& pass) { return std::min(tile_capacity, pass.shape.count()); }

std::int64_t slot_bytes(Pass const& pass, Node const& node)
{
  return Aligned_buffer::round_up(capacity_of(pass) * size_of(node.type));
}

std::int64_t scratch_bytes(Pass const& pass)
{
  std::int64_t bytes = 0;
  for (auto const& node : pass.nodes)
    bytes += slot_bytes(pass, node);
  return bytes;
}

} // namespace

Evaluator::Evaluator(Pass const& pass) : pass_(pass), scratch_(scratch_bytes(pass))
{
  steps_.reserve(pass.nodes.size());
  auto* slot = scratch_.data();
  for (auto const& node : pass.nodes)
  {
    auto& step = steps_.emplace_back(Step{nullptr, size_of(node.type), slot, slot});
    if (node.arity != 0)
      step.loop = loop_for(node.op, pass.nodes[node.argument[node.arity - 1]].type, node.type);
    else if (node.op == Op::constant)
      visit_type(node.type, [&]<typename T>() {
        std::fill_n(reinterpret_cast<T*>(slot), capacity_of(pass),
                    pass.constants[node.argument[0]].as<T>());
      });
    slot += slot_bytes(pass, node);
  }

  if (pass.stores.size() + (pass.feed ? 1 : 0) > 1)
  {
    for (auto const& store : pass.stores)
      steps_[store.value].must_copy = true;
    for (auto const& result : {pass.feed, pass.position})
      if (result)
        steps_[*result].must_copy = true;
  }
}

Window Evaluator::window(Operand const& operand, Tile const& tile) const
{
  auto const walk = walk_of(operand, pass_.shape.rank, tile);
  return {operand.storage->host() + walk.start * size_of(operand.type), walk.line_stride,
          walk.stride};
}

void Evaluator::take(Step& step, Window from, Tile const& tile) const
{
  bool const in_place = from.is_packed(tile) && !step.must_copy;
  step.values = in_place ? from.data : step.slot;
  if (!in_place)
    copy_tile({step.slot, tile.count}, from, tile, step.element_size);
}

void Evaluator::count_positions(Step& step, Operand const& operand, Tile const& tile) const
{
  auto const walk = walk_of(operand, pass_.shape.rank, tile);
  auto* positions = reinterpret_cast<std::int64_t*>(step.slot);
  for (std::int64_t line = 0, count = tile.count; line != tile.lines; ++line)
    for (std::int64_t i = 0; i != count; ++i)
      *positions++ = walk.start + line * walk.line_stride + i * walk.stride;
}

void Evaluator::run(Tile const& tile, Window core_output)
{
  auto const last = static_cast<Node_id>(steps_.size() - 1);
  for (Node_id id = 0; id <= last; ++id)
  {
    auto const& node = pass_.nodes[id];
    auto& step = steps_[id];
    if (step.loop)
    {
      // The last node may write its result straight to memory: nothing is left to read.
      step.values = step.slot;
      if (id == last && !step.must_copy && pass_.stores.size() == 1 && pass_.stores[0].value == id)
        if (auto const target = window(pass_.stores[0].target, tile); target.is_packed(tile))
          step.values = target.data;
      std::array<void const*, 3> arguments{};
      for (int i = 0; i != node.arity; ++i)
        arguments[i] = values(node.argument[i]);
      step.loop(step.values, arguments.data(), tile.size());
    }
    else if (node.op == Op::core_output)
      take(step, core_output, tile);
    else if (node.op == Op::load)
    {
      if (auto const& operand = pass_.loads[node.argument[0]]; operand.storage)
        take(step, window(operand, tile), tile);
      else
        count_positions(step, operand, tile);
    }
  }

  for (auto const& store : pass_.stores)
  {
    auto const& step = steps_[store.value];
    if (auto const target = window(store.target, tile); target.data != step.values)
      copy_tile(target, {step.values, tile.count}, tile, step.element_size);
  }
}

void Evaluator::feed(Window to, Tile const& tile) const
{
  auto const& step = steps_[pass_.feed.value()];
  copy_tile(to, {step.values, tile.count}, tile, step.element_size);
}

} // namespace vsip::impl::cpu
