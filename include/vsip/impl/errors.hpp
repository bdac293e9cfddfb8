// Reports of bad input. They are out of line to keep the checks small.
#pragma once

#include <vsip/domain.hpp>
#include <vsip/impl/ir/operand.hpp>

namespace vsip::impl
{

/// As in "64 x 1024".
std::string to_string(Shape const&);

/// A `call` is the user's name for it, without "vsip::" or else with "clvsip::".
std::string qualified(char const* call);

/// Throws std::invalid_argument.
[[noreturn]] void reject(char const* call, std::string const& problem);
[[noreturn]] void reject_sizes(char const* call, Shape const& first, Shape const& second);

// These throw std::out_of_range.
[[noreturn]] void reject_index(char const* call, dimension_type, index_type, length_type size);
[[noreturn]] void reject_dimension(dimension_type, dimension_type rank);
[[noreturn]] void reject_domain(dimension_type, Domain<1> const&, length_type size);
[[noreturn]] void reject_diagonal(index_difference_type offset, Shape const&);

/// Throws std::invalid_argument unless the `role` ("input", "output") of `call` has that shape.
void require_shape(char const* call, char const* role, Shape const& actual, Shape const& expected);

/// A filter takes its `planned` input, or fewer samples in each line.
void require_block(char const* call, Shape const& input, Shape const& planned);
/// Its output has from `count` elements in each line up to the `planned` number.
void require_room(char const* call, Shape const& output, Shape const& planned, length_type count);

} // namespace vsip::impl
