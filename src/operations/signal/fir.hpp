// What Fir and a Convolution of vectors have in common.
#pragma once

#include "ir/task.hpp"

namespace vsip::impl
{

void submit_filter(char const* call, Formula const& input, Region const& output,
                   primitive::Fir const&);

} // namespace vsip::impl
