// Formulas that the library writes itself.
#pragma once

#include "ir/task.hpp"

namespace vsip::impl
{

/// A formula's tokens, owned.
struct Postfix
{
  std::vector<Token> tokens;

  Postfix(Formula const& formula) : tokens(formula.tokens.begin(), formula.tokens.end()) {}
  Postfix(Operand const& operand) : tokens{Token::of(operand)} {}
  Postfix(Scalar const& constant) : tokens{Token::of(constant)} {}

  /// `op` of the arguments, giving a value of that type.
  Postfix(Op op, Type type, std::initializer_list<Postfix> arguments)
  {
    for (auto const& argument : arguments)
      tokens.insert(tokens.end(), argument.tokens.begin(), argument.tokens.end());
    tokens.push_back({op, static_cast<std::uint8_t>(arguments.size()), type});
  }

  Formula over(Shape const& shape) const { return {shape, tokens}; }

  /// The same values at other indices: `change` gives each operand's replacement.
  Postfix reindexed(auto const& change) const
  {
    auto result = *this;
    for (auto& token : result.tokens)
      if (token.op == Op::load)
        token.operand = change(token.operand);
    return result;
  }
};

} // namespace vsip::impl
