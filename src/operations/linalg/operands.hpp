// What the products and the batched solves ask of their operands.
#pragma once

#include "operations/bounded_formula.hpp"

#include <vsip/impl/errors.hpp>

#include <fmt/format.h>

namespace vsip::impl
{

template <typename... Arguments>
[[noreturn]] void refuse(char const* call, fmt::format_string<Arguments...> problem,
                         Arguments&&... arguments)
{
  reject(call, fmt::format(problem, std::forward<Arguments>(arguments)...));
}

inline void require_output(char const* call, Region const& output, Shape const& expected)
{
  if (output.shape != expected)
    refuse(call, "the output has size {}, but the result has size {}.", to_string(output.shape),
           to_string(expected));
}

inline Shape with_rows(Shape shape, std::int64_t rows)
{
  shape.size[1] = rows;
  return shape;
}

/// A formula's values in storage: where they are, if it only loads them.
class Stored_values
{
public:
  Stored_values(char const* call, Formula const& formula)
    : region_{formula.tokens.front().operand, formula.shape}
  {
    if (formula.tokens.size() == 1 && region_.operand.storage)
      return;
    region_ = computed_.emplace(formula.tokens.back().type, formula.shape).region();
    submit(call, map_task(region_.operand, Bounded_formula(call, formula)));
  }

  /// A vector is a matrix of one column.
  Region matrices() const
  {
    auto region = region_;
    if (region.shape.rank == 2)
      region.shape.size[region.shape.rank++] = 1;
    return region;
  }

private:
  Region region_;
  std::optional<Temporary> computed_;
};

} // namespace vsip::impl
