// The numbers that filters and mixers work out once, on the host.
#pragma once

#include <clvsip/impl/samples.hpp>
#include <vsip/impl/packed.hpp>

namespace clvsip
{
struct Prototype;
} // namespace clvsip

namespace vsip::impl
{

void require_sample_rate(char const* call, double sample_rate);

/// The fraction of a turn in each sample, times 2^64, to within 1.
std::uint64_t turns_per_sample(char const* call, double frequency, double sample_rate);

/// From 0 Hz up, each of the `edges` ends a band that a filter passes or one that it stops.
struct Bands
{
  std::initializer_list<double> edges;
  bool passes_zero;
  double sample_rate;
};

/// Throws unless the edges rise, between 0 and half the sample rate.
void check_bands(char const* call, Bands const&);

/// Turns a window into a filter.
void apply_sinc(char const* call, std::span<double> window, Bands const&);

template <View_of_dim<1> Weights>
auto design_filter(char const* call, Weights const& window, Bands const& bands)
{
  using T = typename Weights::value_type;
  static_assert(std::is_floating_point_v<T>, "a window holds float or double values");
  auto const wide = pack(window);
  apply_sinc(call, wide.values(), bands);
  Vector<T> taps(window.size());
  unpack(call, wide, taps);
  return const_Vector<T>(taps.block());
}

const_Matrix<double> design_filter(char const* call, clvsip::Prototype const&, Bands const&);

/// A window or a Prototype.
template <typename T>
concept Filter_family = View_of_dim<T, 1> || std::same_as<T, clvsip::Prototype>;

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
