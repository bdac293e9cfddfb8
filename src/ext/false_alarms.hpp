// The threshold that gives a false-alarm rate.
#pragma once

#include "core/cores.hpp"

namespace clvsip::ext
{

/// The factor over the core's noise level that a cell exceeds at that rate, if each cell is the sum
/// of `looks` independent powers of complex Gaussian noise.
double threshold_factor(vsip::impl::Cfar_core const&, double rate, std::size_t looks);

} // namespace clvsip::ext
