// How a length is split among kernels, and what to pad it to if it cannot be.
#pragma once

#include "codegen/fft/group.hpp"

namespace vsip::impl::codegen::fft
{

/// A group for each factor of the length, with a kernel each.
struct Factors
{
  std::vector<Group> groups;
  /// Whether scratch memory has neighbouring lines side by side.
  bool interleaved;
  double cost;
};

std::optional<Factors> best_factors(Type, std::int64_t length, Sides, Device_limits const&);

/// The length itself if it has factors. Otherwise the cheapest one for Bluestein's algorithm.
std::int64_t working_length(Type, std::int64_t length, Sides, Device_limits const&);

/// Every power of two up to this one has factors.
std::int64_t max_length(Type, Device_limits const&);

} // namespace vsip::impl::codegen::fft
