// Types and functions, as OpenCL C spells them.
#pragma once

#include "ir/user_function.hpp"

namespace vsip::impl::codegen
{

/// bool is uchar, as it is in memory.
std::string_view type_name(Type);

/// A function node's value. The stage's node n is the variable `v<n>`.
std::string form_of(Node const&, Stage const&);

/// Whether the node needs kernels/common/complex.cl.
bool calls_complex_library(Node const&, Stage const&);

/// The name of a user's function in a program. It does not depend on the order of definitions, so
/// that other runs find the program in the disk cache.
std::string function_name(Function_definition const&);
std::string function_source(Function_definition const&);
/// A program that uses the function, and nothing else.
std::string function_probe(Function_definition const&);

} // namespace vsip::impl::codegen
