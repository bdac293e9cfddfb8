#pragma once

#include <cstddef>

namespace versus
{

/// Starts a kernel that multiplies each row of complex floats by `filter` and by `scale`. `length`
/// is even.
void multiply_rows(void* data, void const* filter, float scale, std::size_t rows,
                   std::size_t length);

} // namespace versus
