// Transcendental functions from glibc's vector library, which is looked for at run time.
#pragma once

#include "cpu/loops.hpp"

namespace vsip::impl::cpu
{

/// Null if there is no such library, or it lacks the function for this type and processor.
Loop libmvec_loop(Op, Type);

} // namespace vsip::impl::cpu
