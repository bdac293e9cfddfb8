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

} // namespace

Line_arguments::Line_arguments(Call_kind const& kind, Line_call const& call)
{
  kind.for_each_argument(
      call, [&](Storage* storage, std::int64_t offset) { places.emplace_back(storage, offset); },
      [&](Value_bytes const& value) { values.push_back(value); });
}

Line_arguments::Line_arguments(Task& task)
{
  auto const parameters = parameters_of(task);
  for (auto const& [storage, operand] : parameters.places)
    places.emplace_back(*storage, operand ? operand->offset : 0);
  for (auto const value : parameters.values)
    std::ranges::copy(value, values.emplace_back().begin());
}

bool Call_kind::matches(Line_call const& call) const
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
  return *primitive == *call.primitive;
}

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
  auto primitive = *call.primitive;
  Parameters own;
  std::visit([&](auto& kind) { kind.list_parameters(own); }, primitive);
  for (auto storage = call.own_storages.begin(); auto const& place : own.places)
    *place.storage = *storage++;
  return {{input_stage(formula), output_stage({call.output, call.output_shape}, call.scale)},
          {primitive}};
}

Call_kind* Known_calls::find(Line_call const& call)
{
  for (auto [known, end] = by_hash_.equal_range(hash_of(call)); known != end; ++known)
    if (known->second.matches(call))
      return &known->second;
  return nullptr;
}

Call_kind const& Known_calls::add(Line_call const& call, loops::Pattern const* pattern)
{
  Call_kind kind{.name = call.name,
                 .tokens = {call.input.tokens.begin(), call.input.tokens.end()},
                 .input_shape = call.input.shape,
                 .output = {call.output, call.output_shape},
                 .primitive = call.primitive ? std::optional(*call.primitive) : std::nullopt,
                 .scale = call.scale,
                 .pattern = pattern};
  return *follow(&by_hash_.emplace(hash_of(call), std::move(kind))->second);
}

} // namespace vsip::impl
