// The map of a block that lies whole on this processor.
#pragma once

#include <vsip/support.hpp>

namespace vsip
{

class Local_map
{};

} // namespace vsip
