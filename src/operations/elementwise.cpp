// Assignments and reductions, as tasks.

#include "core/accumulator.hpp"
#include "operations/bounded_formula.hpp"

namespace vsip::impl
{

void submit_assignment(Operand const& target, Formula const& formula)
{
  char const* const call = "assignment";
  submit(call, map_task(target, Bounded_formula(call, formula)));
}

Reduced run_reduction(char const* call, Reduction kind, Formula const& formula)
{
  Bounded_formula const input(call, formula);
  auto pass = input_pass(input);
  if (is_extremum(kind))
    pass.position = pass.load(packed_operand(nullptr, Type::i64, formula.shape));
  Reduced result;
  submit(call, {{std::move(pass)}, {Reduce_core{kind, formula.tokens.back().type, &result}}});
  return result;
}

} // namespace vsip::impl
