// The solvers' checks of sizes. Each throws std::invalid_argument in the name of `call`.
#pragma once

#include <vsip/impl/affine.hpp>
#include <vsip/impl/math_enums.hpp>

namespace vsip::impl::solvers
{

void require_positive(char const* call, Sizes<2> const&);
/// For the argument of decompose().
void require_sizes(char const* call, Sizes<2> const& actual, Sizes<2> const& expected);
/// For a right-hand side.
void require_rows(char const* call, Sizes<2> const& actual, length_type rows);
/// For the product of op(`factor`), on that side, with `operand`.
void require_product(char const* call, Sizes<2> factor, mat_op_type, product_side_type,
                     Sizes<2> const& operand);

constexpr bool transposes(mat_op_type op) { return op == mat_trans || op == mat_herm; }

} // namespace vsip::impl::solvers
