#include "runtime/loops/line_call.hpp"

#include "ir/postfix.hpp"

namespace vsip::impl
{
namespace
{

/// The standard comparison calls memcmp, which takes longer.
bool same_numbers(std::array<std::int64_t, max_rank> const& a,
                  std::array<std::int64_t, max_rank> const& b)
{
  std::int64_t difference = 0;
  for (int d = 0; d != max_rank; ++d)
    difference |= a[d] ^ b[d];
  return difference == 0;
}

bool same_shape(Shape const& a, Shape const& b)
{
  return a.rank == b.rank && same_numbers(a.size, b.size);
}

bool same_layout(Operand const& a, Operand const& b)
{
  // A position's offset is no parameter.
  return a.type == b.type && same_numbers(a.stride, b.stride) &&
         (a.storage ? b.storage != nullptr : !b.storage && a.offset == b.offset);
}

std::size_t hash_of(Line_call const& call)
{
  auto hash = static_cast<std::size_t>(call.input.shape.size[0] + 7 * call.output.stride[0]);
  for (auto const& token : call.input.tokens)
    hash = 31 * hash + static_cast<std::size_t>(token.op) + 7 * token.operand.stride[0];
  return call.primitive ? 31 * hash + call.primitive->index() + 1 : hash;
}

/// Calls `take` with each of them.
Primitive without_storages(Primitive primitive, auto const& take)
{
  Parameters own;
  std::visit([&](auto& kind) { kind.list_parameters(own); }, primitive);
  for (auto const& place : own.places)
    take(std::exchange(*place.storage, any_storage()));
  return primitive;
}

Primitive without_storages(Primitive const& primitive)
{
  return without_storages(primitive, [](Storage*) {});
}

} // namespace

Line_arguments::Line_arguments(Task& task)
{
  auto const parameters = parameters_of(task);
  for (auto const& [storage, operand] : parameters.places)
    places.emplace_back(*storage, operand ? operand->offset : 0);
  for (auto const value : parameters.values)
    std::ranges::copy(value, values.emplace_back().begin());
}

bool Known_calls::Kind::matches(Line_call const& call) const
{
  auto const are_alike = [](Token const& a, Token const& b) {
    return a.op == b.op && a.type == b.type &&
           (a.op != Op::load || same_layout(a.operand, b.operand));
  };
  if (name != call.name || !same_shape(input_shape, call.input.shape) ||
      !same_shape(output.shape, call.output_shape) || !same_layout(output.operand, call.output) ||
      std::bit_cast<std::uint64_t>(scale) != std::bit_cast<std::uint64_t>(call.scale) ||
      !std::ranges::equal(tokens, call.input.tokens, are_alike))
    return false;
  if (!primitive || !call.primitive)
    return !primitive && !call.primitive;
  return primitive_has_storages ? *primitive == without_storages(*call.primitive)
                                : *primitive == *call.primitive;
}

void Known_calls::Kind::list_arguments(Line_call const& call, Line_arguments& arguments) const
{
  auto const add_constant = [&](Scalar const& constant) {
    arguments.values.push_back(std::bit_cast<Value_bytes>(constant.bytes));
  };
  for (auto const& token : call.input.tokens)
    if (token.op == Op::constant)
      add_constant(token.constant);
    else if (token.operand.storage)
      arguments.places.emplace_back(token.operand.storage, token.operand.offset);
  arguments.places.emplace_back(call.output.storage, call.output.offset);
  if (scale != 1)
    add_constant(real_scalar(call.output.type, scale));
  if (primitive_has_storages)
    without_storages(*call.primitive, [&](Storage* own) { arguments.places.emplace_back(own, 0); });
}

/// It has a load for each of the call's, even if two are of the same elements this time.
Task Known_calls::task_of(Line_call const& call)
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

Known_calls::Kind* Known_calls::find(Line_call const& call)
{
  for (auto [known, end] = by_hash_.equal_range(hash_of(call)); known != end; ++known)
    if (known->second.matches(call))
      return &known->second;
  return nullptr;
}

Known_calls::Kind& Known_calls::add(Line_call const& call, loops::Pattern const* pattern)
{
  Kind kind{.name = call.name,
            .tokens = {call.input.tokens.begin(), call.input.tokens.end()},
            .input_shape = call.input.shape,
            .output = {call.output, call.output_shape},
            .primitive = {},
            .primitive_has_storages = false,
            .scale = call.scale,
            .pattern = pattern};
  if (call.primitive)
    kind.primitive =
        without_storages(*call.primitive, [&](Storage*) { kind.primitive_has_storages = true; });
  return by_hash_.emplace(hash_of(call), std::move(kind))->second;
}

} // namespace vsip::impl
