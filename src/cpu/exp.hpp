// exp of floats. glibc's vector function is called for each register, which is slower.
#pragma once

#include "cpu/loops.hpp"

namespace vsip::impl::cpu
{

/// Null at a level with no fused multiply-add.
Loop float_exp_loop();

} // namespace vsip::impl::cpu
