// [math.matvec.vmmul]
#pragma once

#include <vsip/matrix.hpp>

namespace vsip
{

/// Multiplies each row (or each column) of `m` by `v`, element by element.
template <dimension_type Axis, typename T0, typename T1, typename Block0, typename Block1>
auto vmmul(const_Vector<T0, Block0> const& v, const_Matrix<T1, Block1> const& m)
{
  static_assert(Axis == row || Axis == col, "vmmul's parameter is row or col");
  constexpr dimension_type along = Axis == row ? 1 : 0;
  if (v.size() != m.size(along))
    impl::reject(Axis == row ? "vmmul<row>" : "vmmul<col>",
                 "the vector has " + std::to_string(v.size()) + " elements, but each " +
                     (Axis == row ? "row" : "column") + " of the " +
                     impl::to_string(impl::shape_of(m.impl_sizes())) + " matrix has " +
                     std::to_string(m.size(along)) + ".");
  auto repeated = impl::spread<2>(v.impl_term(), m.impl_sizes(), {along});
  return impl::present(impl::apply_to_terms<impl::fn::mul>(std::move(repeated), m.impl_term()));
}

} // namespace vsip
