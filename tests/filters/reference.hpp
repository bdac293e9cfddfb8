// Filters by their definitions, in double, on matrices of channels x samples.
#pragma once

#include "support/reference.hpp"

namespace test
{

/// In each channel, y[k] = sum of taps[k down - n up] x[n].
inline Values resampled(Values const& x, std::size_t channels, Values const& taps, std::size_t up,
                        std::size_t down)
{
  auto const length = x.size() / channels;
  auto const outputs = (length * up + down - 1) / down;
  return tabulate(channels * outputs, [&](std::size_t at) {
    auto const* const row = x.data() + at / outputs * length;
    auto const time = at % outputs * down;
    Value sum;
    for (auto i = time % up; i < taps.size() && i <= time; i += up)
      sum += taps[i] * row[(time - i) / up];
    return sum;
  });
}

} // namespace test
