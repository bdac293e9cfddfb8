// Transforms of a few values in registers, as straight-line OpenCL C.
#pragma once

#include "codegen/source.hpp"

#include <set>

namespace vsip::impl::codegen::fft
{

/// As far as times_powers in kernels/fft/rotations.cl goes.
inline constexpr int max_radix = 32;

/// Writes `void dft(C* x, int radix)` for those radices: forward, in place and in natural order.
void emit_butterflies(Source&, std::set<int> const& radices);

/// Roughly the instructions for each value of a butterfly.
double butterfly_cost(int radix);

} // namespace vsip::impl::codegen::fft
