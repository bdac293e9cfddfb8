#pragma once

#include "ir/matrix_product.hpp"
#include "ir/task.hpp"

namespace vsip::impl::cpu
{

/// Writes the product to `result`, packed by rows.
void multiply_matrices(Matrix_product const&, std::byte* result);

} // namespace vsip::impl::cpu
