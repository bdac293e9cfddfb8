#include "runtime/loops/line_call.hpp"

#include "ir/postfix.hpp"

namespace vsip::impl
{
namespace
{

bool is_stored(Token const& token) { return token.operand.storage != nullptr; }

bool same_layout(Operand const& a, Operand const& b)
{
  // A position's offset is no parameter.
  return a.type == b.type && a.stride == b.stride &&
         (a.storage ? b.storage != nullptr : !b.storage && a.offset == b.offset);
}

std::size_t hash_of(Line_call const& call)
{
  auto hash = static_cast<std::size_t>(call.input.shape.size[0] + 7 * call.output.stride[0]);
  for (auto const& token : call.input.tokens)
    hash = 31 * hash + static_cast<std::size_t>(token.op) + 7 * token.operand.stride[0];
  return call.primitive ? 31 * hash + call.primitive->index() + 1 : hash;
}

/// It has a load for each of the call's, even if two are of the same elements this time.
Task task_of(Line_call const& call)
{
  int next = 0;
  auto const input = Postfix(call.input).reindexed([&](Operand operand) {
    operand.offset = operand.storage ? next++ : operand.offset;
    return operand;
  });
  auto const formula = input.over(call.input.shape);
  if (!call.primitive)
    return map_task(call.output, formula);
  return {{input_stage(formula), output_stage({call.output, call.output_shape}, call.scale)},
          {*call.primitive}};
}

void add_value(Line_arguments& arguments, std::span<std::byte const> value)
{
  std::ranges::copy(value, arguments.values.emplace_back().begin());
}

void add_constant(Line_arguments& arguments, Scalar const& constant)
{
  arguments.values.push_back(std::bit_cast<Value_bytes>(constant.bytes));
}

} // namespace

Line_arguments::Line_arguments(Task& task)
{
  auto const parameters = parameters_of(task);
  for (auto const& [storage, operand] : parameters.places)
    places.push_back({*storage, operand ? operand->offset : 0});
  for (auto const value : parameters.values)
    add_value(*this, value);
}

Call_signature::Call_signature(Line_call const& call, std::optional<Primitive> const& primitive)
  : name_(call.name), tokens_(call.input.tokens.begin(), call.input.tokens.end()),
    input_shape_(call.input.shape), output_{call.output, call.output_shape}, primitive_(primitive),
    scale_(call.scale)
{}

bool Call_signature::matches(Line_call const& call, std::optional<Primitive> const& primitive) const
{
  auto const are_alike = [](Token const& a, Token const& b) {
    return a.op == b.op && a.type == b.type &&
           (a.op != Op::load || same_layout(a.operand, b.operand));
  };
  return name_ == call.name && input_shape_ == call.input.shape &&
         output_.shape == call.output_shape && same_layout(output_.operand, call.output) &&
         std::bit_cast<std::uint64_t>(scale_) == std::bit_cast<std::uint64_t>(call.scale) &&
         std::ranges::equal(tokens_, call.input.tokens, are_alike) && primitive_ == primitive;
}

void Call_signature::list_arguments(Line_call const& call, Line_arguments& arguments) const
{
  for (auto const& token : call.input.tokens)
    if (token.op == Op::constant)
      add_constant(arguments, token.constant);
    else if (is_stored(token))
      arguments.places.push_back({token.operand.storage, token.operand.offset});
  arguments.places.push_back({call.output.storage, call.output.offset});
  if (scale_ != 1)
    add_constant(arguments, real_scalar(call.output.type, scale_));
}

loops::Pattern const*
Call_signatures::recognise(Line_call const& call, Line_arguments& arguments,
                           std::function<loops::Pattern const*(Task)> const& pattern_of)
{
  std::optional<Primitive> primitive;
  boost::container::small_vector<Storage*, 4> own_storages;
  if (call.primitive)
  {
    Parameters own;
    std::visit([&](auto& kind) { kind.list_parameters(own); }, primitive.emplace(*call.primitive));
    for (auto const& place : own.places)
      own_storages.push_back(std::exchange(*place.storage, any_storage()));
  }

  auto const hash = hash_of(call);
  auto [known, end] = by_hash_.equal_range(hash);
  while (known != end && !known->second.matches(call, primitive))
    ++known;
  if (known == end)
  {
    Call_signature fresh(call, primitive);
    fresh.pattern = pattern_of(task_of(call));
    known = by_hash_.emplace(hash, std::move(fresh));
  }

  known->second.list_arguments(call, arguments);
  for (auto* const storage : own_storages)
    arguments.places.push_back({storage, 0});
  return known->second.pattern;
}

} // namespace vsip::impl
