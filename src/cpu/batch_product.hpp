#pragma once

#include "ir/matrix_product.hpp"

namespace vsip::impl::cpu
{

/// For small matrices or vectors, both stored. `layout` has the strides of the results.
void multiply_batch(Matrix_product const&, Operand const& layout, std::byte* results);

} // namespace vsip::impl::cpu
