// [view.support.fcn] of the parallel specification. On one processor a view has one subblock, which
// is one patch, and local indices are global ones.
#pragma once

#include <vsip/map.hpp>

namespace vsip
{
namespace impl
{

template <View V>
index_type checked_index(char const* call, V const& view, dimension_type d, index_type i)
{
  if (i >= view.size(d))
    reject_index(call, d, i, view.size(d));
  return i;
}

template <View V>
Index<V::dim> checked_index(char const* call, V const& view, Index<V::dim> const& index)
{
  for (dimension_type d = 0; d != V::dim; ++d)
    impl::checked_index(call, view, d, index[d]);
  return index;
}

template <View V>
Domain<V::dim> patch_domain(char const* call, V const& view, index_type subblock, index_type patch)
{
  if (subblock == no_subblock)
    return {};
  require_subblock(call, subblock);
  require_patch(call, patch);
  return domain_of(view.impl_sizes());
}

} // namespace impl

// Subblocks and patches.

template <impl::View V>
length_type num_subblocks(V const& view)
{
  return view.block().map().num_subblocks();
}

template <impl::View V>
index_type subblock(V const& view, processor_type processor)
{
  return view.block().map().subblock(processor);
}

template <impl::View V>
index_type subblock(V const& view)
{
  return view.block().map().subblock();
}

template <impl::View V>
length_type num_patches(V const&, index_type subblock)
{
  if (subblock == no_subblock)
    return 0;
  impl::require_subblock("num_patches", subblock);
  return 1;
}

template <impl::View V>
length_type num_patches(V const& view)
{
  return vsip::num_patches(view, vsip::subblock(view));
}

// Their domains, which are empty for no_subblock.

template <impl::View V>
Domain<V::dim> subblock_domain(V const& view, index_type subblock)
{
  return impl::patch_domain("subblock_domain", view, subblock, 0);
}

template <impl::View V>
Domain<V::dim> subblock_domain(V const& view)
{
  return vsip::subblock_domain(view, vsip::subblock(view));
}

template <impl::View V>
Domain<V::dim> local_domain(V const& view, index_type subblock, index_type patch)
{
  return impl::patch_domain("local_domain", view, subblock, patch);
}

template <impl::View V>
Domain<V::dim> local_domain(V const& view, index_type patch = 0)
{
  return vsip::local_domain(view, vsip::subblock(view), patch);
}

template <impl::View V>
Domain<V::dim> global_domain(V const& view, index_type subblock, index_type patch)
{
  return impl::patch_domain("global_domain", view, subblock, patch);
}

template <impl::View V>
Domain<V::dim> global_domain(V const& view, index_type patch = 0)
{
  return vsip::global_domain(view, vsip::subblock(view), patch);
}

// From global indices.

template <impl::View V>
index_type subblock_from_global_index(V const& view, Index<V::dim> const& global)
{
  impl::checked_index("subblock_from_global_index", view, global);
  return 0;
}

template <impl::View V>
index_type patch_from_global_index(V const& view, Index<V::dim> const& global)
{
  impl::checked_index("patch_from_global_index", view, global);
  return 0;
}

template <impl::View V>
Index<V::dim> local_from_global_index(V const& view, Index<V::dim> const& global)
{
  return impl::checked_index("local_from_global_index", view, global);
}

template <impl::View V>
index_type local_from_global_index(V const& view, dimension_type d, index_type global)
{
  return impl::checked_index("local_from_global_index", view, d, global);
}

// To global indices.

template <impl::View V>
Index<V::dim> global_from_local_index(V const& view, index_type subblock,
                                      Index<V::dim> const& local)
{
  impl::require_subblock("global_from_local_index", subblock);
  return impl::checked_index("global_from_local_index", view, local);
}

template <impl::View V>
Index<V::dim> global_from_local_index(V const& view, Index<V::dim> const& local)
{
  return vsip::global_from_local_index(view, vsip::subblock(view), local);
}

template <impl::View V>
index_type global_from_local_index(V const& view, dimension_type d, index_type subblock,
                                   index_type local)
{
  impl::require_subblock("global_from_local_index", subblock);
  return impl::checked_index("global_from_local_index", view, d, local);
}

template <impl::View V>
index_type global_from_local_index(V const& view, dimension_type d, index_type local)
{
  return vsip::global_from_local_index(view, d, vsip::subblock(view), local);
}

} // namespace vsip
