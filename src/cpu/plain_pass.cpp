#include "cpu/plain_pass.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// Whether the pass's last node takes a core's output and one other node, and there are no more.
bool combines_output_with(Pass const& pass, Op other)
{
  auto const& nodes = pass.nodes;
  return nodes.size() == 3 && nodes[0].op == Op::core_output && nodes[1].op == other &&
         nodes[2].type == nodes[0].type && nodes[2].arity == 2 &&
         nodes[2].argument[0] != nodes[2].argument[1];
}

} // namespace

std::optional<Operand> plain_source(Pass const& pass)
{
  if (pass.nodes.size() == 1 && pass.nodes[0].op == Op::load && pass.loads[0].storage &&
      pass.stores.empty())
    return pass.loads[0];
  return std::nullopt;
}

std::optional<Operand> plain_factor(Pass const& pass)
{
  if (combines_output_with(pass, Op::load) && pass.nodes[2].op == Op::mul && pass.feed == 2 &&
      pass.loads[0].type == pass.nodes[0].type && pass.stores.empty())
    return pass.loads[0];
  return std::nullopt;
}

std::optional<Plain_target> plain_target(Pass const& pass)
{
  if (pass.stores.size() != 1 || pass.stores[0].value != std::ssize(pass.nodes) - 1)
    return std::nullopt;
  auto const& target = pass.stores[0].target;
  if (pass.nodes.size() == 1)
    return Plain_target{target, 1};
  if (!combines_output_with(pass, Op::constant) ||
      pass.nodes[2].op != (is_complex(target.type) ? Op::scale : Op::mul))
    return std::nullopt;
  auto const& scale = pass.constants[0];
  return Plain_target{target, is_double(scale.type) ? scale.as<double>() : scale.as<float>()};
}

} // namespace vsip::impl::cpu
