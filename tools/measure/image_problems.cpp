// The problems on images and grids.

#include "measure/plain.hpp"

#include <cmath>

namespace measure::plain
{

/// The edge of the output is not written.
Problem pose_heat_step(Work const& work)
{
  auto const input = random<float>(0, work.size());
  auto const output = [work, u = wide<float>(input)](size_t i) -> Value {
    auto const [row, column] = std::pair(i / work.columns, i % work.columns);
    if (row == 0 || row == work.rows - 1 || column == 0 || column == work.columns - 1)
      return undecided;
    auto const around = u(i - work.columns) + u(i + work.columns) + u(i - 1) + u(i + 1);
    return u(i) + heat_rate * (around - 4.0 * u(i));
  };
  return {.work = work, .inputs = {input}, .reference = pointwise(output)};
}

/// The second input is sigma, for the peers. The image is mirrored about its edge pixels.
Problem pose_gaussian(Work const& work)
{
  auto const input = random<float>(0, work.size());
  auto const sigma = static_cast<double>(work.order);
  auto const radius = 4 * work.order;
  std::vector<double> weights;
  for (size_t k = 0; k <= 2 * radius; ++k)
    weights.push_back(std::exp(-0.5 * std::pow(static_cast<double>(k) / sigma - 4, 2)));
  auto const gain = sum_over(weights.size(), [&](size_t k) { return weights[k]; });

  auto const mirrored = [radius](size_t centre, size_t k, size_t length) {
    auto const i = centre + k < radius ? radius - centre - k : centre + k - radius;
    return i < length ? i : 2 * (length - 1) - i;
  };
  auto const output = [=, x = wide<float>(input)](size_t i) {
    return sum_over(weights.size(),
                    [&](size_t u) {
                      auto const start = mirrored(i / work.columns, u, work.rows) * work.columns;
                      return sum_over(weights.size(), [&](size_t v) {
                        return weights[u] * weights[v] *
                               x(start + mirrored(i % work.columns, v, work.columns));
                      });
                    }) /
           (gain * gain);
  };
  return {.work = work,
          .inputs = {input, tabulate<float>(1, [&](size_t) { return sigma; })},
          .reference = pointwise(output),
          .reference_cost = weights.size() * weights.size()};
}

} // namespace measure::plain
