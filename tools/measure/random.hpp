// The benchmarks' data, which repeats from run to run and owes nothing to the library.
#pragma once

#include "measure/problem.hpp"

namespace measure
{

/// The n-th output of SplitMix64.
std::uint64_t random_bits(std::uint64_t n);

/// The start of one of many streams, uniform over the multiples of 2^-23 in [-1, 1).
Array random_floats(unsigned stream, std::size_t count);

} // namespace measure
