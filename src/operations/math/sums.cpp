// Sums, means and extrema along one dimension, and running and sliding sums.

#include "ir/postfix.hpp"
#include "operations/bounded_formula.hpp"
#include "operations/math/lines.hpp"

#include <clvsip/impl/arrays.hpp>

#include <fmt/format.h>

namespace vsip::impl
{

void submit_sum(char const* call, Formula const& terms, Operand const& output,
                std::optional<int> axis)
{
  auto const along = axis.value_or(terms.shape.rank - 1);
  auto const shape = without(terms.shape, along);
  if (terms.shape.size[along] == 0)
    return submit(call, map_task(output, Postfix(Scalar{output.type}).over(shape)));
  submit(call, {{input_stage(Bounded_formula(call, terms)), output_stage({output, shape})},
                {primitive::Sum{output.type, 1, along}}});
}

void submit_mean(Formula const& values, Operand const& output, int axis)
{
  char const* const call = "clvsip::mean_along";
  require_values(call, values.shape, axis);
  // A division rounds once, and a scale would round twice.
  auto const count = values.shape.size[axis];
  auto last = output_stage({output, without(values.shape, axis)});
  auto const divisor = last.constant(real_scalar(output.type, static_cast<double>(count)));
  auto& mean = last.stores.front().value;
  mean =
      last.add({is_complex(output.type) ? Op::unscale : Op::div, output.type, 2, {mean, divisor}});
  submit(call, {{input_stage(Bounded_formula(call, values)), std::move(last)},
                {primitive::Sum{output.type, 1, axis}}});
}

void submit_extremum(Reduction kind, Formula const& values, int axis, Operand const& output,
                     Region const* indices)
{
  bool const is_minimum = kind == Reduction::minimum;
  char const* const call = is_minimum ? "clvsip::min_along" : "clvsip::max_along";
  require_values(call, values.shape, axis);
  auto first = input_stage(Bounded_formula(call, values));
  auto last = indexed_output_stage(call, {output, without(values.shape, axis)}, indices);
  if (is_minimum)
  {
    // Either reverses the order of all values of its types, exactly.
    auto const reverse = is_inexact(output.type) ? Op::neg : Op::bnot;
    first.feed = first.add({reverse, output.type, 1, {first.feed.value()}});
    auto& result = last.stores.back().value;
    result = last.add({reverse, output.type, 1, {result}});
  }
  submit(call, {{std::move(first), std::move(last)}, {primitive::Maximum{output.type, axis}}});
}

void submit_scan(char const* call, Formula const& values, Operand const& output, int axis)
{
  submit(call, {{input_stage(Bounded_formula(call, values)), output_stage({output, values.shape})},
                {primitive::Scan{output.type, axis}}});
}

length_type count_windows(char const* call, length_type line, length_type window)
{
  if (window == 0 || window > line)
    reject(call,
           fmt::format("the length is {}, but must be from 1 to the view's {}.", window, line));
  return line - window + 1;
}

// A long window is a sum of shorter ones. Level n holds the sums of radix^n values, and the result
// takes as many of each level as the length has for a digit there.
void submit_sliding_sum(Region const& input, int axis, Region const& output)
{
  char const* const call = "clvsip::sliding_sum";
  constexpr std::int64_t radix = 8;

  auto level = input;
  std::int64_t span = 1;
  auto const add_terms = [&](std::optional<Postfix>& sum, std::int64_t first, std::int64_t count) {
    for (std::int64_t k = 0; k != count; ++k)
    {
      auto term = level.operand;
      term.offset += (first + k * span) * term.stride[axis];
      sum = sum ? Postfix(Op::add, term.type, {*sum, term}) : Postfix(term);
    }
  };
  auto const store = [&](Region const& target, std::optional<Postfix> const& sum) {
    submit(call, map_task(target.operand, Bounded_formula(call, sum.value().over(target.shape))));
  };

  std::list<Temporary> levels;
  std::optional<Postfix> total;
  std::int64_t covered = 0;
  auto left = input.shape.size[axis] - output.shape.size[axis] + 1;
  for (; left >= 2 * radix; left /= radix, span *= radix)
  {
    add_terms(total, covered, left % radix);
    covered += left % radix * span;

    std::optional<Postfix> next;
    add_terms(next, 0, radix);
    level.shape.size[axis] -= (radix - 1) * span;
    level = levels.emplace_back(level.operand.type, level.shape).region();
    store(level, next);
  }
  add_terms(total, covered, left);
  store(output, total);
}

} // namespace vsip::impl
