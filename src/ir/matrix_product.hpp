// Recognises the sums for which the backends have a matrix kernel.
#pragma once

#include "ir/task.hpp"

namespace vsip::impl
{

/// A task whose first stage is just left[i, k] * right[k, j], summed over k.
struct Matrix_product
{
  /// Over (i, k) and over (k, j).
  Region left;
  Region right;
};

/// The task must be canonical, and in floating point.
std::optional<Matrix_product> as_matrix_product(Task const&);

} // namespace vsip::impl
