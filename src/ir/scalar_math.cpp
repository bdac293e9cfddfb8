#include <vsip/impl/ir/scalar_math.hpp>

float const vsip::impl::hidden_zero = -0.F;
