#pragma once

#include "ir/matrix_product.hpp"

namespace vsip::impl::cpu
{

/// Runs the task, unless the general sum suits it better.
bool multiply(Task const&, Matrix_product const&);

} // namespace vsip::impl::cpu
