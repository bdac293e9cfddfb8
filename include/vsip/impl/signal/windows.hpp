// [signal.windows]. The weights are computed in double precision and rounded once.
#pragma once

#include <vsip/vector.hpp>

namespace vsip
{

const_Vector<scalar_f> blackman(length_type length);
/// Dolph-Chebyshev, with side lobes `ripple` dB down.
const_Vector<scalar_f> cheby(length_type length, scalar_f ripple);
/// The standard's Hanning window, which has no zeros at its ends.
const_Vector<scalar_f> hanning(length_type length);
const_Vector<scalar_f> kaiser(length_type length, scalar_f beta);

} // namespace vsip
