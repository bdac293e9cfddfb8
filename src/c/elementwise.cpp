// The copies, arithmetic and sums of <vsip.h>. Each is one C++ statement.

#include "c/view.hpp"

#include <vsip/complex.hpp>
#include <vsip/math.hpp>
#include <vsip/selgen.hpp>

using namespace vsip;
using namespace vsip::impl::c;

namespace
{

void multiply_lines(auto const* vector, auto const* matrix, vsip_major major, auto const* result)
{
  if (is_by_rows(major))
    store(vmmul<row>(in(vector), in(matrix)), result);
  else
    store(vmmul<col>(in(vector), in(matrix)), result);
}

} // namespace

#define VSIP_IMPL_LIST "c/elementwise.inc"
#include <vsip/impl/c/each_type.h>
