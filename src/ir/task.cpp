#include "ir/task.hpp"

#include "ir/types.hpp"

#include <vsip/impl/errors.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace vsip::impl
{

Node_id Stage::add(Node const& node)
{
  nodes.push_back(node);
  return static_cast<Node_id>(nodes.size() - 1);
}

Node_id Stage::load(Operand const& operand)
{
  auto const earlier = std::ranges::find_if(nodes, [&](Node const& node) {
    return node.op == Op::load && loads[node.argument[0]] == operand;
  });
  if (earlier != nodes.end())
    return static_cast<Node_id>(earlier - nodes.begin());
  loads.push_back(operand);
  return add({Op::load, operand.type, 0, {static_cast<int>(loads.size() - 1)}});
}

Node_id Stage::wrapped_load(Operand const& operand, Operand const& shifts)
{
  int const number = static_cast<int>(loads.size());
  loads.push_back(operand);
  wraps.push_back({number, shifts});
  return add({Op::wrapped_load, operand.type, 0, {number}});
}

Node_id Stage::constant(Scalar const& value)
{
  constants.push_back(value);
  return add({Op::constant, value.type, 0, {static_cast<int>(constants.size() - 1)}});
}

Node_id Stage::evaluate(std::span<Token const> tokens)
{
  nodes.reserve(nodes.size() + tokens.size());
  loads.reserve(loads.size() + tokens.size() / 2 + 1);
  std::vector<Node_id> stack;
  stack.reserve(tokens.size());
  for (auto const& token : tokens)
  {
    if (token.op == Op::load)
      stack.push_back(load(token.operand));
    else if (token.op == Op::constant)
      stack.push_back(constant(token.constant));
    else
    {
      Node node{token.op, token.type, token.arity};
      std::copy(stack.end() - node.arity, stack.end(), node.argument.begin());
      stack.resize(stack.size() - token.arity);
      stack.push_back(add(node));
    }
  }
  return stack.back();
}

bool Stage::takes_primitive_index() const
{
  return std::ranges::find(nodes, Op::primitive_index, &Node::op) != nodes.end();
}

Axes Task::axes() const
{
  auto const of = [&](auto const& kind) { return kind.axes(shape().rank); };
  return primitives.empty() ? Axes() : std::visit(of, primitives.front());
}

Reads Task::reads() const
{
  auto const of = [](auto const& kind) { return kind.reads(); };
  return primitives.empty() ? Reads::once : std::visit(of, primitives.front());
}

Task map_task(Operand const& target, Formula const& formula)
{
  Task task;
  auto& stage = task.stages.emplace_back(Stage{formula.shape});
  stage.stores.push_back({target, stage.evaluate(formula.tokens)});
  return task;
}

Stage input_stage(Formula const& formula)
{
  Stage stage{formula.shape};
  stage.feed = stage.evaluate(formula.tokens);
  return stage;
}

Stage idle_stage(Shape const& shape)
{
  Stage stage{shape};
  stage.feed = stage.constant(Scalar{Type::i32});
  return stage;
}

Stage output_stage(Region const& target, double scale)
{
  auto const type = target.operand.type;
  Stage stage{target.shape};
  auto value = stage.add({Op::primitive_output, type});
  if (scale != 1)
  {
    auto const factor = stage.constant(real_scalar(type, scale));
    value = stage.add({is_complex(type) ? Op::scale : Op::mul, type, 2, {value, factor}});
  }
  stage.stores.push_back({target.operand, value});
  return stage;
}

Parameters parameters_of(Task& task)
{
  Parameters all;
  for_each_operand(task, [&](Operand& operand) { all.add(operand); });
  for_each_stage(task, [&](Stage& stage, int) {
    for (auto& constant : stage.constants)
      all.add_value(constant.bytes);
  });
  for (auto& primitive : task.primitives)
    std::visit([&](auto& kind) { kind.list_parameters(all); }, primitive);
  return all;
}

std::size_t hash_of(Task const& task)
{
  std::size_t hash = 0;
  auto const add = [&](auto value) { hash = 31 * hash + static_cast<std::size_t>(value); };
  for_each_operand(task,
                   [&](Operand const& operand) { add(operand.offset + 7 * operand.stride[0]); });
  for (auto const& stage : task.stages)
  {
    add(stage.shape.count());
    for (auto const& node : stage.nodes)
      add(node.op);
  }
  for (auto const& primitive : task.primitives)
    add(primitive.index());
  return hash;
}

bool uses_double(Task const& task)
{
  bool found = false;
  for_each_access(task, [&](Access const& access) { found |= is_double(access.operand.type); });
  for_each_stage(task, [&](Stage const& stage, int) {
    found |=
        std::ranges::any_of(stage.nodes, [](Node const& node) { return is_double(node.type); });
  });
  return found;
}

std::string describe(Task const& task)
{
  std::vector<std::string> names;
  names.reserve(task.primitives.size());
  for (auto const& primitive : task.primitives)
    names.push_back(std::visit([](auto const& kind) { return kind.name(); }, primitive));
  return fmt::format("{} of {}, {} statement{}",
                     names.empty() ? "map" : fmt::to_string(fmt::join(names, " + ")),
                     to_string(task.shape()), task.statements, task.statements == 1 ? "" : "s");
}

} // namespace vsip::impl
