// The extrema of <vsip.h>, and its functions that clip or move elements.

#include "c/view.hpp"

#include <vsip/math.hpp>
#include <vsip/selgen.hpp>

using namespace vsip;
using namespace vsip::impl;
using namespace vsip::impl::c;

namespace
{

/// An Index<1> is stored as a vsip_scalar_vi is.
auto as_indices(vsip_vview_vi const* view)
{
  auto const term = state_of(view).term();
  return view_of(Strided<1, Index<1>>(Storage_ref(term.impl_storage()), term.impl_sizes(),
                                      term.impl_layout()));
}

length_type list_true_places(vsip_vview_bl const* flags, vsip_vview_vi* list)
{
  auto const count = indexbool(in(flags), as_indices(list));
  // The standard has no empty views.
  if (count != 0)
    state_of(list).sizes = {count};
  return count;
}

auto located(vsip_scalar_vi* index, auto const& search)
{
  Index<1> where;
  auto const value = search(where);
  if (index)
    *index = where[0];
  return value;
}

} // namespace

vsip_length vsip_vindexbool(vsip_vview_bl const* flags, vsip_vview_vi* list)
{
  OR_ABORT(list_true_places(flags, list));
}

#define VSIP_IMPL_LIST "c/selection.inc"
#include <vsip/impl/c/each_type.h>
