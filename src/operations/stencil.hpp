#pragma once

#include "ir/task.hpp"

namespace vsip::impl
{

/// As one task, or as one for each axis if it is separable and long.
void submit_stencil(char const* call, Formula const& input, primitive::Stencil const&,
                    Region const& output);

} // namespace vsip::impl
