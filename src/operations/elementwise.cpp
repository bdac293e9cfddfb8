// Assignments and reductions: at once if they are small and on the host, or else as tasks.

#include "core/accumulator.hpp"
#include "core/profile.hpp"
#include "cpu/at_once.hpp"
#include "operations/bounded_formula.hpp"
#include "runtime/choose_side.hpp"

namespace vsip::impl
{
namespace
{

/// With no side to choose and no thread to share with, a task would only add its own cost. A brief
/// reduction is over before a device could answer.
[[gnu::noinline]] bool needs_no_task(Formula const& formula, bool is_reduction)
{
  return cpu::is_brief(formula) && !settings().trace && !profile::is_on() &&
         (is_reduction || must_stay_on_host(formula.shape.count(), clvsip::backend()));
}

bool may_run_at_once(Formula const& formula, bool is_reduction)
{
  auto const is_on_host = [](Token const& token) {
    return !token.operand.storage || token.operand.storage->host_may_read();
  };
  return inline_limit != 0 && std::ranges::all_of(formula.tokens, is_on_host) &&
         (std::cmp_less(formula.shape.count(), at_once_limit) ||
          needs_no_task(formula, is_reduction));
}

[[gnu::noinline]] void assign_by_task(Operand const& target, Formula const& formula)
{
  char const* const call = "assignment";
  submit(call, map_task(target, Bounded_formula(call, formula)));
}

[[gnu::noinline]] Reduced reduce_by_task(char const* call, Reduction kind, Formula const& formula)
{
  Bounded_formula const input(call, formula);
  auto pass = input_pass(input);
  if (is_extremum(kind))
    pass.position = pass.load(packed_operand(nullptr, Type::i64, formula.shape));
  Reduced result;
  submit(call, {{std::move(pass)}, {Reduce_core{kind, formula.tokens.back().type, &result}}});
  return result;
}

} // namespace

void submit_assignment(Operand const& target, Formula const& formula)
{
  if (!may_run_at_once(formula, false) || !target.storage->host_may_write() ||
      !cpu::assign_at_once(target, formula))
    assign_by_task(target, formula);
}

Reduced run_reduction(char const* call, Reduction kind, Formula const& formula)
{
  auto const& fold = cpu::fold_for(kind, formula.tokens.back().type);
  if (may_run_at_once(formula, true))
    if (auto const result = cpu::reduce_at_once(fold, formula))
      return *result;
  return reduce_by_task(call, kind, formula);
}

Reduced reduce_array(Reduction kind, Type type, void const* values, length_type count)
{
  auto const& fold = cpu::fold_for(kind, type);
  cpu::Partial total;
  fold.add(total, values, static_cast<std::int64_t>(count), {0, 1});
  return fold.result({&total, 1});
}

} // namespace vsip::impl
