// An elementwise expression with the types erased: what templates hand to the compiled library.
#pragma once

#include <vsip/impl/ir/functions.hpp>
#include <vsip/impl/ir/operand.hpp>

#include <new>
#include <span>

namespace vsip::impl
{

struct Token
{
  Op op = Op::load;
  /// How many values it takes from the stack.
  std::uint8_t arity = 0;
  /// The type of the value that it leaves there.
  Type type = Type::opaque;
  Operand operand = {};
  Scalar constant = {};

  static Token of(Operand const& operand) { return {Op::load, 0, operand.type, operand}; }
  static Token of(Scalar const& constant) { return {Op::constant, 0, constant.type, {}, constant}; }

  /// Makes one in raw memory. A temporary would be cleared and copied, which takes ten times as
  /// long.
  static Token& start(Token* place, Op op, std::uint8_t arity, Type type)
  {
    auto& token = *::new (place) Token;
    token.op = op;
    token.arity = arity;
    token.type = type;
    return token;
  }
};

/// Tokens in postfix order. The caller keeps them, and their storages, alive during the call.
struct Formula
{
  Shape shape;
  std::span<Token const> tokens;
};

} // namespace vsip::impl
