#pragma once

#include <vsip/impl/parallel/ownership.hpp>

namespace vsip::impl
{

/// On the host, between memory that does not overlap. The layouts count elements.
void copy_strided(Full_sizes const&, std::size_t element_size, std::byte const* from,
                  Linear<max_rank> const& from_layout, std::byte* to,
                  Linear<max_rank> const& to_layout);

/// The same as a statement, which may wait. The elements have the size of a type that the backends
/// know.
void submit_strided_copy(Full_sizes const&, std::size_t element_size, Storage& from,
                         Linear<max_rank> const& from_layout, Storage& to,
                         Linear<max_rank> const& to_layout);

} // namespace vsip::impl
