// Assignments and reductions: eagerly if they are small and on the host, or else as tasks.

#include "ir/numerics/accumulator.hpp"
#include "operations/bounded_formula.hpp"
#include "runtime/eager.hpp"
#include "runtime/loops/tape.hpp"
#include "support/trace.hpp"

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

constexpr char const* assignment = "assignment";

[[gnu::noinline]] void assign_by_task(Operand const& target, Formula const& formula)
{
  submit(assignment, map_task(target, Bounded_formula(assignment, formula)));
}

[[gnu::noinline]] void reduce_by_task(char const* call, primitive::Reduce const& reduce,
                                      Formula const& formula)
{
  Bounded_formula const input(call, formula);
  auto stage = input_stage(input);
  if (is_extremum(reduce.kind))
    stage.position = stage.load(packed_operand(nullptr, Type::i64, formula.shape));
  submit(call, {{std::move(stage)}, {reduce}});
}

} // namespace

bool submit_assignment(Operand const& target, Formula const& formula, bool only_in_loop)
{
  if (may_be_in_loop(formula, target) &&
      record_on_tape({assignment, formula, target, formula.shape}))
    return true;
  if (only_in_loop)
    return false;
  if (!run_eagerly({formula, target}))
    assign_by_task(target, formula);
  return true;
}

void trace_host_loop(char const* call, Shape const& shape, bool is_of_opaque_type)
{
  if (std::cmp_greater_equal(shape.count(), inline_limit))
    trace([&] {
      return fmt::format("run {} of {} in a loop on the host: {}", call, to_string(shape),
                         is_of_opaque_type ? "no backend has that value type"
                                           : "it calls a C++ functor, or a block of your own");
    });
}

Reduced run_reduction(char const* call, Reduction kind, Formula const& formula)
{
  Reduced result;
  auto const type = formula.tokens.back().type;
  if (!run_eagerly({.input = formula, .fold = &cpu::fold_for(kind, type), .result = &result}))
    reduce_by_task(call, {kind, type, &result}, formula);
  return result;
}

void submit_reduction(char const* call, Reduction kind, Formula const& formula,
                      Operand const& output)
{
  reduce_by_task(call, {kind, output.type, nullptr, output}, formula);
}

} // namespace vsip::impl
