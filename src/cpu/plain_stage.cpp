#include "cpu/plain_stage.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// Whether the stage's last node takes a primitive's output and one other node, and there are no
/// more.
bool combines_output_with(Stage const& stage, Op other)
{
  auto const& nodes = stage.nodes;
  return nodes.size() == 3 && nodes[0].op == Op::primitive_output && nodes[1].op == other &&
         nodes[2].type == nodes[0].type && nodes[2].arity == 2 &&
         nodes[2].argument[0] != nodes[2].argument[1];
}

} // namespace

std::optional<Operand> plain_source(Stage const& stage)
{
  if (stage.nodes.size() == 1 && stage.nodes[0].op == Op::load && stage.loads[0].storage &&
      stage.stores.empty())
    return stage.loads[0];
  return std::nullopt;
}

std::optional<Operand> plain_factor(Stage const& stage)
{
  if (combines_output_with(stage, Op::load) && stage.nodes[2].op == Op::mul && stage.feed == 2 &&
      stage.loads[0].type == stage.nodes[0].type && stage.stores.empty())
    return stage.loads[0];
  return std::nullopt;
}

std::optional<Plain_target> plain_target(Stage const& stage)
{
  if (stage.stores.size() != 1 || stage.stores[0].value != std::ssize(stage.nodes) - 1)
    return std::nullopt;
  auto const& target = stage.stores[0].target;
  if (stage.nodes.size() == 1)
    return Plain_target{target, 1};
  if (!combines_output_with(stage, Op::constant) ||
      stage.nodes[2].op != (is_complex(target.type) ? Op::scale : Op::mul))
    return std::nullopt;
  auto const& scale = stage.constants[0];
  return Plain_target{target, is_double(scale.type) ? scale.as<double>() : scale.as<float>()};
}

} // namespace vsip::impl::cpu
