// Alone in its file, because the build turns the vectoriser off for it.

#include "bench/sweep.hpp"

#include <algorithm>

namespace tool
{

measure::Run scalar_fir(measure::Problem const& problem)
{
  auto const output = measure::aligned_zeros(problem.output_bytes());
  auto const filter = [=, input = aligned_copy(problem.inputs[0]), taps = problem.inputs[1],
                       work = problem.work] {
    for (std::size_t i = 0; i != work.size(); ++i)
    {
      float sum = 0;
      for (std::size_t k = 0; k != std::min(work.order, i + 1); ++k)
        sum += taps.as<float>()[k] * input.as<float>()[i - k];
      output.as<float>()[i] = sum;
    }
  };
  return host_run(problem, output, filter);
}

} // namespace tool
