// Types and functions, as OpenCL C spells them.
#pragma once

#include "core/task.hpp"

namespace vsip::impl::codegen
{

/// bool is uchar, as it is in memory.
std::string_view type_name(Type);

/// A function node's value. The pass's node n is the variable `v<n>`.
std::string form_of(Node const&, Pass const&);

/// Whether the node needs kernels/complex.cl.
bool calls_complex_library(Node const&, Pass const&);

} // namespace vsip::impl::codegen
