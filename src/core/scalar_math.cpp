#include <vsip/impl/core/scalar_math.hpp>

float const vsip::impl::hidden_zero = -0.F;
