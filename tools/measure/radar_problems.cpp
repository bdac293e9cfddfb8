// The problems of the functions that the standard lacks.

#include "measure/plain.hpp"

#include <utility>

namespace measure::plain
{
namespace
{

/// `column(k)` gives the power of the window's column k, as a function of its row.
double cfar_verdict(auto const& column)
{
  auto const is_within = [](size_t place, int axis, size_t cells) {
    return place + cells >= cfar_reach[axis] && place <= cfar_reach[axis] + cells;
  };
  double centre = 0;
  double sum = 0;
  int count = 0;
  for (size_t k = 0; k <= 2 * cfar_reach[1]; ++k)
  {
    auto const power = column(k);
    for (size_t r = 0; r <= 2 * cfar_reach[0]; ++r)
      if (is_within(r, 0, 0) && is_within(k, 1, 0))
        centre = power(r);
      else if (!is_within(r, 0, cfar_guard[0]) || !is_within(k, 1, cfar_guard[1]))
      {
        sum += power(r);
        ++count;
      }
  }
  // Wide enough for a peer whose convolution has the 11 bits of TF32.
  constexpr double margin = 1e-3;
  auto const excess = centre / (cfar_factor * sum / count) - 1;
  return std::abs(excess) < margin ? undecided : excess > 0;
}

} // namespace

/// Of each row.
Problem pose_sort(Work const& work)
{
  auto const x = random<float>(0, work.size());
  auto const reference = [x, n = work.columns](Positions const& positions) {
    Values values;
    std::vector<float> sorted;
    float const* sorted_row = nullptr;
    for (auto const i : positions)
    {
      if (auto const* row = x.as<float>() + i / n * n; row != std::exchange(sorted_row, row))
      {
        sorted.assign(row, row + n);
        std::ranges::sort(sorted);
      }
      values.emplace_back(sorted[i % n]);
    }
    return values;
  };
  return {.work = work, .inputs = {x}, .reference = reference, .tolerance = 0};
}

/// The inputs are channels x pulses x samples, a short replica to correlate each pulse with
/// circularly, and a window over the pulses. Row r of a channel's mask is Doppler bin r - rows / 2.
Problem pose_radar_chain(Work const& work)
{
  constexpr size_t replica_length = 16;
  auto const pulses = work.rows;
  auto const n = work.columns;
  std::vector const inputs{
      random<Complex>(0, work.size()), random<Complex>(1, replica_length),
      tabulate<float>(pulses, [&](size_t p) { return 0.54 - 0.46 * root(p, pulses).real(); })};
  auto const verdict = [=, x = wide<Complex>(inputs[0]), replica = wide<Complex>(inputs[1]),
                        window = wide<float>(inputs[2])](size_t i) {
    auto const first_pulse = i / n - i / n % pulses;
    auto const first_bin = i / n + 2 * pulses - pulses / 2 - cfar_reach[0];
    return cfar_verdict([&](size_t k) {
      auto const lag = i + n - cfar_reach[1] + k;
      Values weighted(pulses);
      for (size_t p = 0; p != pulses; ++p)
        weighted[p] = window(p) * sum_over(replica_length, [&](size_t t) {
                        return x((first_pulse + p) * n + (lag + t) % n) * conj(replica(t));
                      });
      return [=](size_t r) {
        return norm(
            dft_bin((first_bin + r) % pulses, pulses, [&](size_t p) { return weighted[p]; }));
      };
    });
  };
  return {.work = work,
          .inputs = inputs,
          .output_format = Format::boolean,
          .reference = pointwise(verdict),
          .tolerance = 0};
}

} // namespace measure::plain
