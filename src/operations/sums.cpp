// Sums along the last dimension, and running sums.

#include "core/postfix.hpp"
#include "operations/bounded_formula.hpp"

#include <vsip/impl/operations.hpp>

namespace vsip::impl
{

void submit_sum(char const* call, Formula const& terms, Operand const& output)
{
  auto shape = terms.shape;
  auto const length = std::exchange(shape.size[--shape.rank], 0);
  if (length == 0)
    return submit(call, map_task(output, Postfix(Scalar{output.type}).over(shape)));
  submit(call, {{input_pass(Bounded_formula(call, terms)), output_pass({output, shape})},
                {Sum_core{output.type, 1}}});
}

void submit_scan(char const* call, Formula const& values, Operand const& output, int axis)
{
  submit(call, {{input_pass(Bounded_formula(call, values)), output_pass({output, values.shape})},
                {Scan_core{output.type, axis}}});
}

} // namespace vsip::impl
