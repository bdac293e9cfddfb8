#include "operations/bounded_formula.hpp"

#include "schedule/fusion.hpp"

#include <algorithm>
#include <numeric>

namespace vsip::impl
{
namespace
{

/// The tokens of one value on the stack.
struct Subtree
{
  std::vector<Token> tokens;
  int cost;
};

} // namespace

Bounded_formula::Bounded_formula(char const* call, Formula const& formula) : formula_(formula)
{
  int const load_cost = operand_cost(formula.shape.rank);
  // Leaves room for the output, with its scale or position.
  int const budget = argument_budget - load_cost - constant_cost;
  auto const cost_of = [&](Token const& token) {
    return token.op == Op::load ? load_cost : token.op == Op::constant ? constant_cost : 0;
  };
  auto const& tokens = formula.tokens;
  if (std::transform_reduce(tokens.begin(), tokens.end(), 0, std::plus(), cost_of) <= budget)
    return;

  std::vector<Subtree> stack;
  for (auto const& token : tokens)
  {
    auto const arguments = std::span(stack).last(token.arity);
    auto const total = [&] {
      return std::transform_reduce(arguments.begin(), arguments.end(), cost_of(token), std::plus(),
                                   [](Subtree const& argument) { return argument.cost; });
    };
    while (total() > budget)
    {
      auto& largest = *std::ranges::max_element(arguments, {}, &Subtree::cost);
      auto const& part = parts_.emplace_back(largest.tokens.back().type, formula.shape);
      submit(call, map_task(part.region().operand, {formula.shape, largest.tokens}));
      largest = {{part.formula().tokens.front()}, load_cost};
    }

    Subtree joined{{}, total()};
    for (auto const& argument : arguments)
      joined.tokens.insert(joined.tokens.end(), argument.tokens.begin(), argument.tokens.end());
    joined.tokens.push_back(token);
    stack.resize(stack.size() - token.arity);
    stack.push_back(std::move(joined));
  }
  tokens_ = std::move(stack.back().tokens);
  formula_.tokens = tokens_;
}

} // namespace vsip::impl
