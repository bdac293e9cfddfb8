// The transposes and matrix products of <vsip.h>.

#include "c/view.hpp"

#include <vsip/math.hpp>

using namespace vsip;
using namespace vsip::impl;
using namespace vsip::impl::c;

namespace
{

/// Calls `use` with op(matrix). Only a conjugate is of another type.
template <typename Object>
void with_operated(Object const* matrix, vsip_mat_op operation, auto const& use)
{
  auto const op = meaning(operation);
  auto const values = op == mat_trans || op == mat_herm ? trans(in(matrix)) : in(matrix);
  if constexpr (Complex<typename Object::Value>)
    if (op == mat_herm || op == mat_conj)
      return use(vsip::conj(values));
  use(values);
}

void general_product(auto alpha, auto const* a, vsip_mat_op op_a, auto const* b, vsip_mat_op op_b,
                     auto beta, auto const* c)
{
  with_operated(a, op_a, [&](auto const& left) {
    with_operated(b, op_b, [&](auto const& right) {
      gemp<mat_ntrans, mat_ntrans>(alpha, left, right, beta, out(c));
    });
  });
}

void general_sum(auto alpha, auto const* a, vsip_mat_op op, auto beta, auto const* c)
{
  with_operated(a, op, [&](auto const& addend) { gems<mat_ntrans>(alpha, addend, beta, out(c)); });
}

} // namespace

#define VSIP_IMPL_LIST "c/products.inc"
#include <vsip/impl/c/each_type.h>
