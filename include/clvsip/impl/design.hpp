// The numbers that filters and mixers work out once, on the host.
#pragma once

#include <clvsip/impl/samples.hpp>
#include <vsip/impl/packed.hpp>

namespace vsip::impl
{

void require_sample_rate(char const* call, double sample_rate);

/// The fraction of a turn in each sample, times 2^64, to within 1.
std::uint64_t turns_per_sample(char const* call, double frequency, double sample_rate);

/// Turns a window into a filter. From 0 Hz up, each of the `edges` ends a band that it passes or
/// one that it stops.
void apply_sinc(char const* call, std::span<double> window, std::initializer_list<double> edges,
                bool passes_zero, double sample_rate);

template <View_of_dim<1> Weights>
auto windowed_sinc(char const* call, Weights const& window, std::initializer_list<double> edges,
                   bool passes_zero, double sample_rate)
{
  using T = typename Weights::value_type;
  static_assert(std::is_floating_point_v<T>, "a window holds float or double values");
  auto const wide = pack(window);
  apply_sinc(call, wide.values(), edges, passes_zero, sample_rate);
  Vector<T> taps(window.size());
  unpack(call, wide, taps);
  return const_Vector<T>(taps.block());
}

struct Resampling
{
  length_type up;
  length_type down;
  /// In outputs.
  double delay;
};

Resampling resampling_with(length_type taps, length_type up, length_type down);

struct Default_resampling
{
  Resampling rates;
  Packed<1, double> taps;
};

Default_resampling default_resampling(length_type up, length_type down);

} // namespace vsip::impl
