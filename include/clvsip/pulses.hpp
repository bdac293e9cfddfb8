// The steps of a pulsed radar. A frame is a Tensor of channels x pulses x samples, a Matrix of
// pulses x samples or a Vector of samples. Inputs may be expressions, and results are pending, so
// the steps fuse with the statements around them.
#pragma once

#include <clvsip/impl/pulses.hpp>
#include <clvsip/map_axis.hpp>
#include <vsip/math.hpp>

namespace clvsip
{

/// exp(2 pi j (start t + rate t^2 / 2)) at t = n / sample_rate, with `start` in Hz and `rate` in
/// Hz/s. The phase is computed in long double.
template <typename T = vsip::scalar_f>
vsip::const_Vector<vsip::complex<T>> chirp(vsip::length_type length, double sample_rate,
                                           double start, double rate)
{
  vsip::Vector<vsip::complex<T>> samples(length);
  for (vsip::index_type n = 0;
       auto const value : vsip::impl::chirp_samples(length, sample_rate, start, rate))
    samples.put(n++, vsip::complex<T>(value));
  return samples;
}

/// What follows the last sample of a pulse: zeros, or its first samples again.
enum class Correlation_ends : std::uint8_t { linear, circular };

/// Element k of each pulse becomes the sum of x[k + n] conj(replica[n]).
template <typename T = vsip::scalar_f>
class Pulse_compression
{
public:
  template <vsip::dimension_type D>
  Pulse_compression(vsip::Domain<D> const& frame, vsip::impl::View_of_dim<1> auto const& replica,
                    Correlation_ends ends = Correlation_ends::linear)
    : filter_(vsip::impl::shape_of(vsip::impl::sizes_of(frame)),
              vsip::impl::Described(vsip::impl::complex_input<T>(replica)),
              ends == Correlation_ends::circular),
      axis_{ends == Correlation_ends::circular ? Map_axis::Kind::circular_correlation
                                               : Map_axis::Kind::linear_correlation,
            frame[D - 1].length(), vsip::impl::complex_values_of(replica)}
  {
    axis_.weights.resize(std::min(axis_.weights.size(), axis_.length));
  }

  /// For Cfar_options::range_axis.
  Map_axis const& axis() const { return axis_; }

  template <vsip::impl::View Frame>
  auto operator()(Frame const& frame) const
  {
    return vsip::impl::run_step<T>(filter_, frame);
  }

private:
  vsip::impl::Matched_filter filter_;
  Map_axis axis_;
};

/// A moving-target indicator: the canceller with binomial weights over so many pulses, which gives
/// `Pulses - 1` fewer. With two, row p is pulse p + 1 less pulse p. It is an expression.
template <vsip::length_type Pulses = 2, vsip::impl::View Frame>
auto mti(Frame const& frame)
{
  using namespace vsip::impl;
  static_assert(Frame::dim > 1, "mti takes a Matrix or a Tensor, with pulses for rows");
  static_assert(Pulses >= 2 && Pulses <= 5, "mti takes from 2 to 5 pulses");
  constexpr auto axis = Frame::dim - 2;
  if (frame.size(axis) < Pulses)
    reject("clvsip::mti", "the frame has " + std::to_string(frame.size(axis)) +
                              " pulses, but the canceller needs " + std::to_string(Pulses) + ".");
  auto const from = [&](vsip::stride_type first) {
    auto part = identity<Frame::dim>(frame.impl_sizes());
    --part.sizes[axis];
    part.parent[axis].offset = first;
    return const_view_of(widened_samples(frame).impl_map(part));
  };
  if constexpr (Pulses == 2)
    return from(1) - from(0);
  else
    return clvsip::mti<Pulses - 1>(from(1) - from(0));
}

/// A window and an FFT over the pulses. Row r of the result is Doppler bin r - bins / 2.
template <typename T = vsip::scalar_f>
class Doppler_filter
{
public:
  /// The pulses are padded with zeros to `bins`, for which 0 means their number.
  template <vsip::dimension_type D>
  Doppler_filter(vsip::Domain<D> const& frame, vsip::impl::View_of_dim<1> auto const& window,
                 vsip::length_type bins = 0)
    : transform_(vsip::impl::shape_of(vsip::impl::sizes_of(frame)),
                 vsip::impl::Described(vsip::impl::complex_input<T>(window)), bins),
      axis_(fft_axis(window, bins))
  {
    static_assert(D > 1, "a frame for Doppler is a Matrix or a Tensor, with pulses for rows");
  }

  /// For Cfar_options::doppler_axis.
  Map_axis const& axis() const { return axis_; }

  template <vsip::impl::View Frame>
  auto operator()(Frame const& frame) const
  {
    return vsip::impl::run_step<T>(transform_, frame);
  }

private:
  vsip::impl::Doppler_transform transform_;
  Map_axis axis_;
};

/// A passive radar's map: the sum over n of surveillance[n] conj(reference[n - d]) exp(-2 pi j k n
/// / N), for N samples. Column d is that delay, and row r is Doppler bin k = r - doppler_bins / 2.
template <vsip::impl::View_of_dim<1> Surveillance, vsip::impl::View_of_dim<1> Reference>
auto cross_ambiguity(Surveillance const& surveillance, Reference const& reference,
                     vsip::length_type doppler_bins, vsip::length_type delays)
{
  using namespace vsip::impl;
  using T = std::complex<Precision_of<Surveillance, Reference>>;
  char const* const call = "clvsip::cross_ambiguity";
  if (std::cmp_greater(std::max(positive_count(call, "doppler_bins", doppler_bins),
                                positive_count(call, "delays", delays)),
                       surveillance.size()))
    reject(call, "the map is " + to_string(shape_of(Sizes<2>{doppler_bins, delays})) +
                     ", but no side may exceed the " + std::to_string(surveillance.size()) +
                     " samples.");
  Strided<2, T> map({doppler_bins, delays});
  submit_cross_ambiguity(Described(input_as<T>(surveillance)), Described(input_as<T>(reference)),
                         map.impl_region());
  return const_view_of(std::move(map));
}

/// A row of exp(2 pi j position sin(angle)) for each angle, over a line of antennas. Positions are
/// in wavelengths, and angles in radians from broadside. It is an expression.
template <vsip::impl::View_of_dim<1> Positions, vsip::impl::View_of_dim<1> Angles>
auto steering_vectors(Positions const& positions, Angles const& angles)
{
  using namespace vsip::impl;
  Sizes<2> const sizes{angles.size(), positions.size()};
  using T = Promoted<typename Positions::value_type, typename Angles::value_type>;
  auto const along = [&](auto const& vector, vsip::dimension_type d) {
    return const_view_of(spread<2>(cast_term<T>(vector.impl_term()), sizes, {d}));
  };
  return vsip::euler(2 * std::numbers::pi * along(positions, 1) * vsip::sin(along(angles, 0)));
}

/// For any array: `positions` has a row of x, y and z for each antenna, with x to the right, y
/// ahead and z up. Row i is for the direction that is `azimuths[i]` to the right and
/// `elevations[i]` up.
template <vsip::impl::View_of_dim<2> Positions, vsip::impl::View_of_dim<1> Azimuths,
          vsip::impl::View_of_dim<1> Elevations>
auto steering_vectors(Positions const& positions, Azimuths const& azimuths,
                      Elevations const& elevations)
{
  using namespace vsip::impl;
  char const* const call = "clvsip::steering_vectors";
  if (positions.size(1) != 3)
    reject(call, "the positions are " + to_string(shape_of(positions.impl_sizes())) +
                     ", but each antenna needs a row of x, y and z.");
  if (azimuths.size() != elevations.size())
    reject(call, "there are " + std::to_string(azimuths.size()) + " azimuths and " +
                     std::to_string(elevations.size()) +
                     " elevations, but each direction needs one of both.");
  Sizes<2> const sizes{azimuths.size(), positions.size(0)};
  using T = Precision_of<Positions, Azimuths, Elevations>;
  auto const along = [&](auto const& vector, vsip::dimension_type d) {
    return const_view_of(spread<2>(converted<T>(vector), sizes, {d}));
  };
  auto const coordinate = [&](vsip::index_type axis) { return along(positions.col(axis), 1); };
  auto const azimuth = along(azimuths, 0);
  auto const elevation = along(elevations, 0);
  return vsip::euler(2 * std::numbers::pi *
                     ((coordinate(0) * vsip::sin(azimuth) + coordinate(1) * vsip::cos(azimuth)) *
                          vsip::cos(elevation) +
                      coordinate(2) * vsip::sin(elevation)));
}

/// Beam b is the sum over the channels c of conj(weights(b, c)) times channel c. The frame is a
/// Tensor, or a Matrix of channels x samples, and the result has beams for its channels.
template <vsip::impl::View_of_dim<2> Weights, vsip::impl::View Frame>
auto beamform(Weights const& weights, Frame const& frame)
{
  using namespace vsip::impl;
  static_assert(Frame::dim > 1, "beamform takes a Matrix or a Tensor, with channels first");
  using T =
      Promoted<typename Weights::value_type, typename decltype(widened_samples(frame))::value_type>;
  static_assert(Floating<T>, "beamform takes float or double values");
  auto sizes = frame.impl_sizes();
  sizes[0] = weights.size(0);
  Strided<Frame::dim, T> beams(sizes);
  auto const conjugates = evaluate(cast_term<T>(vsip::conj(weights).impl_term()));
  submit_beams(conjugates.impl_region(),
               stored_input(cast_term<T>(frame.impl_term())).impl_region(), beams.impl_operand());
  return const_view_of(std::move(beams));
}

} // namespace clvsip
