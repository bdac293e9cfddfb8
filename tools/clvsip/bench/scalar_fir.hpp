#pragma once

#include <span>

namespace tool
{

/// The textbook loop, one multiply and add at a time. `input` is as long as `output`.
void scalar_fir(std::span<float const> taps, float const* input, std::span<float> output);

} // namespace tool
