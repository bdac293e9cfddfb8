#pragma once

#include "measure/job.hpp"

namespace versus
{

/// A run of `statement(size, output, inputs...)`, on pointers to T.
template <typename T, std::size_t... Input>
measure::Run on_arrays(measure::Problem const& problem, auto const& statement)
{
  std::array const inputs{aligned_copy(problem.inputs.at(Input))...};
  auto const output = measure::aligned_zeros(problem.output_bytes());
  return host_run(problem, output, [=, size = problem.work.size()] {
    statement(size, output.as<T>(), inputs[Input].template as<T const>()...);
  });
}

} // namespace versus
