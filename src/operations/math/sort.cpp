// Sorting and medians, as tasks.

#include "ir/overlap.hpp"
#include "ir/postfix.hpp"
#include "operations/bounded_formula.hpp"
#include "operations/math/lines.hpp"

#include <clvsip/impl/arrays.hpp>

namespace vsip::impl
{

void submit_sort(Formula const& values, int axis, Region const& output, Region const* indices)
{
  char const* const call = "clvsip::sort";
  if (output.shape != values.shape)
    reject_sizes(call, values.shape, output.shape);
  auto last = indexed_output_stage(call, output, indices);
  if (indices &&
      overlap(output.operand, output.shape, indices->operand, indices->shape) != Overlap::none)
    reject(call, "the output and the indices overlap.");
  submit(call, {{input_stage(Bounded_formula(call, values)), std::move(last)},
                {primitive::Sort{output.operand.type, axis}}});
}

void submit_median(Formula const& values, int axis, Operand const& output)
{
  char const* const call = "clvsip::median";
  require_values(call, values.shape, axis);
  auto shape = values.shape;
  shape.size[axis] = 2;
  auto const type = output.type;
  Temporary const middle(type, shape);
  submit(call, {{input_stage(Bounded_formula(call, values)), output_stage(middle.region())},
                {primitive::Sort{.type = type, .axis = axis, .gives_middle = true}}});

  auto lower = middle.region().operand;
  auto const step = lower.stride[axis];
  lower.stride = without({shape.rank, lower.stride}, axis).size;
  auto upper = lower;
  upper.offset += step;
  // Halved first, or their sum might overflow. Halving a denormal value rounds.
  auto const half_of = [&](Operand const& value) {
    return Postfix(Op::mul, type, {value, real_scalar(type, 0.5)});
  };
  Postfix const median(Op::select, type,
                       {{Op::eq, Type::boolean, {lower, upper}},
                        lower,
                        {Op::add, type, {half_of(lower), half_of(upper)}}});
  submit(call, map_task(output, median.over(without(shape, axis))));
}

} // namespace vsip::impl
