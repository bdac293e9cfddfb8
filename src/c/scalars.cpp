// The scalar functions of <vsip.h>. Each gives what its elementwise twin does on the host.

#include "c/boundary.hpp"

#include <vsip/complex.hpp>
#include <vsip/math.hpp>

using namespace vsip;
using namespace vsip::impl;
using namespace vsip::impl::c;

vsip_scalar_mi vsip_matindex(vsip_index row, vsip_index column) { return {row, column}; }
vsip_scalar_mi vsip_matindex_mi(vsip_index row, vsip_index column) { return {row, column}; }

void vsip_MATINDEX(vsip_index row, vsip_index column, vsip_scalar_mi* r)
{
  OR_ABORT(give(r, {row, column}));
}
void vsip_MATINDEX_mi(vsip_index row, vsip_index column, vsip_scalar_mi* r)
{
  OR_ABORT(give(r, {row, column}));
}

vsip_index vsip_mrowindex(vsip_scalar_mi index) { return index.r; }
vsip_index vsip_rowindex_mi(vsip_scalar_mi index) { return index.r; }
vsip_index vsip_mcolindex(vsip_scalar_mi index) { return index.c; }
vsip_index vsip_colindex_mi(vsip_scalar_mi index) { return index.c; }

#define VSIP_IMPL_LIST "c/scalars.inc"
#include <vsip/impl/c/each_type.h>
