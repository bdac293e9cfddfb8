// Alone in its file, because the build turns the vectoriser off for it.

#include "bench/scalar_fir.hpp"

#include <algorithm>

namespace tool
{

void scalar_fir(std::span<float const> taps, float const* input, std::span<float> output)
{
  for (std::size_t i = 0; i != output.size(); ++i)
  {
    float sum = 0;
    for (std::size_t k = 0; k != std::min(taps.size(), i + 1); ++k)
      sum += taps[k] * input[i - k];
    output[i] = sum;
  }
}

} // namespace tool
