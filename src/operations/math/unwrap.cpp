// Phase unwrapping, as a running sum of whole turns. Those add up exactly, however long the line.

#include "ir/postfix.hpp"
#include "ir/types.hpp"
#include "runtime/submit.hpp"

#include <clvsip/impl/arrays.hpp>

#include <fmt/format.h>

namespace vsip::impl
{

void submit_unwrap(Region const& phase, int axis, double period, Operand const& output)
{
  char const* const call = "clvsip::unwrap";
  if (!(period > 0 && std::isfinite(period)))
    reject(call, fmt::format("the period is {}, but must be positive and finite.", period));
  if (phase.shape.count() == 0)
    return;

  auto first = phase.shape;
  first.size[axis] = 1;
  submit(call, map_task(output, Postfix(phase.operand).over(first)));
  auto rest = phase.shape;
  if (--rest.size[axis] == 0)
    return;

  auto const type = output.type;
  auto const from_second = [&](Operand operand) {
    operand.offset += operand.stride[axis];
    return operand;
  };
  auto const apply = [&](Op op, auto const&... arguments) {
    return Postfix(op, type, {Postfix(arguments)...});
  };
  auto const half = real_scalar(type, 0.5);
  auto const turn = real_scalar(type, period);
  // A jump of exactly half a period stays, as in NumPy.
  auto const jump = apply(Op::div, apply(Op::sub, from_second(phase.operand), phase.operand), turn);
  auto const turns = apply(Op::select, Postfix(Op::gt, Type::boolean, {jump, Scalar{type}}),
                           apply(Op::ceil, apply(Op::sub, jump, half)),
                           apply(Op::floor, apply(Op::add, jump, half)));

  auto last = output_stage({from_second(output), rest});
  auto& result = last.stores.front().value;
  auto const excess = last.add({Op::mul, type, 2, {result, last.constant(turn)}});
  result = last.add({Op::sub, type, 2, {last.load(from_second(phase.operand)), excess}});
  submit(call, {{input_stage(turns.over(rest)), std::move(last)}, {primitive::Scan{type, axis}}});
}

} // namespace vsip::impl
