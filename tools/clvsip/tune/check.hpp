// clvsip tune --check
#pragma once

#include <cstddef>

namespace tool
{

/// Prints the times of `auto` and of both forced backends, over sizes and places of the data.
void check_placement(std::size_t max_size);

} // namespace tool
