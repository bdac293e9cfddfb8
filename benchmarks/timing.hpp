// How every benchmark measures a time.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>

namespace bench
{

inline constexpr int calls_per_batch = 20;
inline constexpr int batches = 9;
/// One more batch warms up.
inline constexpr int total_calls = calls_per_batch * (batches + 1);

/// Seconds for one call: the median over batches of calls that end in a wait, by the host's clock.
double seconds_per_call(auto const& call, auto const& wait)
{
  auto const batch = [&] {
    auto const start = std::chrono::steady_clock::now();
    for (int i = 0; i != calls_per_batch; ++i)
      call();
    wait();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  batch();
  std::array<double, batches> times{};
  std::ranges::generate(times, batch);
  std::ranges::sort(times);
  return times[batches / 2] / calls_per_batch;
}

} // namespace bench
