// What the host's peers are written with, and what each one's module exports.
#pragma once

#include "measure/job.hpp"

#include <stdexcept>
#include <string>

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

/// It is constant data, so it can be read before any of the module's code is trusted to run.
struct Module
{
  std::string (*version)();
  measure::Run (*set_up)(measure::Problem const&);
  char const* flags;
  /// As measure::vector_level() names it.
  char const* vector_level =
#if defined(__AVX512F__)
      "AVX-512";
#elif defined(__AVX2__)
      "AVX2";
#else
      "baseline";
#endif
};

} // namespace versus

extern "C" [[gnu::visibility("default")]] versus::Module const versus_module;
