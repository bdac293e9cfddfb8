#include "operations/linalg/solvers/checks.hpp"

#include <fmt/format.h>

namespace vsip::impl::solvers
{
namespace
{

std::string text(Sizes<2> const& sizes) { return to_string(shape_of(sizes)); }

} // namespace

void require_positive(char const* call, Sizes<2> const& sizes)
{
  if (sizes[0] == 0 || sizes[1] == 0)
    reject(call, fmt::format("a {} matrix is empty, and cannot be decomposed.", text(sizes)));
}

void require_sizes(char const* call, Sizes<2> const& actual, Sizes<2> const& expected)
{
  if (actual != expected)
    reject(call, fmt::format("the matrix is {}, but this object was made for {}.", text(actual),
                             text(expected)));
}

void require_rows(char const* call, Sizes<2> const& actual, length_type rows)
{
  if (actual[0] != rows)
    reject(call,
           fmt::format("the right-hand side is {}, but must have {} rows.", text(actual), rows));
}

void require_product(char const* call, Sizes<2> factor, mat_op_type op, product_side_type side,
                     Sizes<2> const& operand)
{
  if (transposes(op))
    std::swap(factor[0], factor[1]);
  auto const& left = side == mat_lside ? factor : operand;
  auto const& right = side == mat_lside ? operand : factor;
  if (left[1] != right[0])
    reject(call, fmt::format("the argument is {}, so the product would be {} times {}.",
                             text(operand), text(left), text(right)));
}

} // namespace vsip::impl::solvers
