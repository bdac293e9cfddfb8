// A problem set up for a peer on the host, in memory that is aligned as clVSIP's blocks are.
#pragma once

#include "measure/job.hpp"

#include <array>
#include <cstring>
#include <new>
#include <stdexcept>

namespace versus
{

struct Host_run
{
  measure::Calls calls;
  measure::Array output;
};

using Host_start = Host_run (*)(measure::Problem const&);

inline measure::Array aligned_zeros(std::size_t bytes)
{
  constexpr std::align_val_t alignment{64};
  std::shared_ptr<void> memory(::operator new(bytes, alignment),
                               [](void* start) { ::operator delete(start, alignment); });
  std::memset(memory.get(), 0, bytes);
  return {std::move(memory), bytes};
}

inline void copy_into(measure::Array const& to, measure::Array const& from, std::size_t offset = 0)
{
  std::memcpy(to.as<std::byte>() + offset, from.memory.get(), from.bytes);
}

inline measure::Array aligned_copy(measure::Array const& from)
{
  auto copy = aligned_zeros(from.bytes);
  copy_into(copy, from);
  return copy;
}

/// A run of `statement(size, output, inputs...)`, on pointers to T.
template <typename T, std::size_t... Input>
Host_run on_arrays(measure::Problem const& problem, auto const& statement)
{
  std::array const inputs{aligned_copy(problem.inputs.at(Input))...};
  auto const output = aligned_zeros(problem.output_size * sizeof(T));
  return {measure::repeated([=, size = problem.work.size()] {
            statement(size, output.as<T>(), inputs[Input].template as<T const>()...);
          }),
          output};
}

} // namespace versus
