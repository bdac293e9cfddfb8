#include "cpu/evaluator.hpp"

#include "ir/types.hpp"

namespace vsip::impl::cpu
{
namespace
{

std::int64_t capacity_of(Stage const& stage)
{
  return std::min(tile_capacity, stage.shape.count());
}

std::int64_t slot_bytes(Stage const& stage, Node const& node)
{
  return Aligned_buffer::round_up(capacity_of(stage) * size_of(node.type));
}

std::int64_t scratch_bytes(Stage const& stage)
{
  std::int64_t bytes = 0;
  for (auto const& node : stage.nodes)
    bytes += slot_bytes(stage, node);
  return bytes;
}

} // namespace

Evaluator::Evaluator(Stage const& stage) : stage_(stage), scratch_(scratch_bytes(stage))
{
  steps_.reserve(stage.nodes.size());
  auto* slot = scratch_.data();
  for (auto const& node : stage.nodes)
  {
    auto& step = steps_.emplace_back(
        Step{nullptr, node.arity, node.argument, size_of(node.type), slot, slot});
    if (node.arity != 0)
      step.loop = loop_for(node.op, stage.nodes[node.argument[node.arity - 1]].type, node.type);
    else if (node.op == Op::constant)
    {
      void const* const value = stage.constants[node.argument[0]].bytes;
      loop_for(node.op, node.type, node.type)(slot, &value, capacity_of(stage));
    }
    slot += slot_bytes(stage, node);
  }
  count_uses();
  join_products_to_sums();
}

void Evaluator::count_uses()
{
  bool const has_several_results = stage_.stores.size() + (stage_.feed ? 1 : 0) > 1;
  auto const use_as_result = [&](Node_id id) {
    ++steps_[id].uses;
    steps_[id].must_copy = has_several_results;
  };
  for (auto const& store : stage_.stores)
    use_as_result(store.value);
  for (auto const& result : {stage_.feed, stage_.position})
    if (result)
      use_as_result(*result);
  for (auto const& step : steps_)
    for (int i = 0; i != step.arity; ++i)
      ++steps_[step.argument[i]].uses;
}

void Evaluator::join_products_to_sums()
{
  for (std::size_t id = 0; id != steps_.size(); ++id)
  {
    auto const& node = stage_.nodes[id];
    auto const joined = node.op == Op::add ? multiply_add_loop(node.type) : nullptr;
    for (int side = 0; joined && side != 2; ++side)
      if (auto& product = steps_[node.argument[side]];
          stage_.nodes[node.argument[side]].op == Op::mul && product.uses == 1)
      {
        product.uses = 0;
        auto& sum = steps_[id];
        sum.loop = joined;
        sum.arity = 3;
        sum.argument = {product.argument[0], product.argument[1], node.argument[1 - side]};
        break;
      }
  }
}

bool Evaluator::is_only_result(Node_id id) const
{
  return id + 1 == std::ssize(steps_) && steps_[id].uses == 1 && !stage_.feed &&
         stage_.stores[0].value == id && stage_.stores.size() == 1;
}

bool Evaluator::takes_any_tile() const
{
  auto const is_in_place = [&](Operand const& operand) {
    return operand.storage && operand.stride[0] == 1;
  };
  for (Node_id id = 0; id != std::ssize(steps_); ++id)
  {
    auto const& node = stage_.nodes[id];
    auto const& step = steps_[id];
    bool const needs_slot =
        node.op == Op::load
            ? step.must_copy || !is_in_place(stage_.loads[node.argument[0]])
            : node.arity == 0 || !is_only_result(id) || !is_in_place(stage_.stores[0].target);
    if (step.uses != 0 && needs_slot)
      return false;
  }
  return stage_.shape.rank == 1;
}

Window Evaluator::window(Operand const& operand, Tile const& tile) const
{
  auto const walk = walk_of(operand, stage_.shape.rank, tile);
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

void Evaluator::read_part(Step& step, Operand const& operand, Tile const& part,
                          Tile const& whole) const
{
  auto const rank = stage_.shape.rank;
  auto const line = rank > 1 ? part.origin[rank - 2] - whole.origin[rank - 2] : 0;
  auto* const to = step.slot + (line * whole.count + part.first - whole.first) * step.element_size;
  if (operand.storage)
    return copy_tile({to, whole.count}, window(operand, part), part, step.element_size);
  auto const walk = walk_of(operand, rank, part);
  for (std::int64_t n = 0, count = part.count; n != part.lines; ++n)
  {
    auto* const positions = reinterpret_cast<std::int64_t*>(to) + n * whole.count;
    for (std::int64_t i = 0; i != count; ++i)
      positions[i] = walk.start + n * walk.line_stride + i * walk.stride;
  }
}

/// A tile may cross the seam along its lines and across them, and so has up to four parts.
void Evaluator::read_wrapped(Step& step, int load, Tile const& tile) const
{
  auto const& size = stage_.shape.size;
  auto const& shifts = stage_.wrap_of(load)->shifts.stride;
  int const last = stage_.shape.rank - 1;
  auto const until_seam = [&](int d, std::int64_t first, std::int64_t end) {
    auto const seam = size[d] - shifts[d];
    return (first < seam ? std::min(seam, end) : end) - first;
  };

  auto part = tile;
  for (std::int64_t lines = 0; lines != tile.lines; lines += part.lines)
  {
    if (last != 0)
    {
      part.origin[last - 1] = tile.origin[last - 1] + lines;
      part.lines = until_seam(last - 1, part.origin[last - 1], tile.origin[last - 1] + tile.lines);
    }
    for (part.first = tile.first; part.first != tile.first + tile.count; part.first += part.count)
    {
      part.count = until_seam(last, part.first, tile.first + tile.count);
      auto moved = stage_.loads[load];
      for (int d = 0; d <= last; ++d)
      {
        auto const index = d == last ? part.first : part.origin[d];
        moved.offset += ((index + shifts[d]) % size[d] - index) * moved.stride[d];
      }
      read_part(step, moved, part, tile);
    }
  }
}

void Evaluator::compute(Step& step, Window to, Tile const& tile) const
{
  step.values = to.data && to.is_packed(tile) ? to.data : step.slot;
  std::array<void const*, max_arity> arguments{};
  for (int i = 0; i != step.arity; ++i)
    arguments[i] = values(step.argument[i]);
  step.loop(step.values, arguments.data(), tile.size());
}

void Evaluator::run(Tile const& tile, Window primitive_output, Window primitive_index)
{
  for (Node_id id = 0, end = static_cast<Node_id>(steps_.size()); id != end; ++id)
  {
    auto const& node = stage_.nodes[id];
    auto& step = steps_[id];
    if (step.uses == 0 || node.op == Op::constant)
      continue;
    // Such a result may go straight to memory: nothing is left to read.
    auto const target = is_only_result(id) ? window(stage_.stores[0].target, tile) : Window{};
    if (node.arity != 0)
      compute(step, target, tile);
    else if (node.op == Op::load && !stage_.loads[node.argument[0]].storage)
      read_part(step, stage_.loads[node.argument[0]], tile, tile);
    else if (node.op == Op::wrapped_load)
      read_wrapped(step, node.argument[0], tile);
    else
    {
      auto const from = node.op == Op::load ? window(stage_.loads[node.argument[0]], tile)
                        : node.op == Op::primitive_index ? primitive_index
                                                         : primitive_output;
      if (target.data)
        return copy_tile(target, from, tile, step.element_size);
      take(step, from, tile);
    }
  }

  for (auto const& store : stage_.stores)
  {
    auto const& step = steps_[store.value];
    if (auto const target = window(store.target, tile); target.data != step.values)
      copy_tile(target, {step.values, tile.count}, tile, step.element_size);
  }
}

void Evaluator::feed(Window to, Tile const& tile) const
{
  auto const& step = steps_[stage_.feed.value()];
  copy_tile(to, {step.values, tile.count}, tile, step.element_size);
}

} // namespace vsip::impl::cpu
