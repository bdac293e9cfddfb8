// The steps of a pulsed radar, as transforms and sums over broadcast operands.

#include "ir/canonicalise.hpp"
#include "ir/postfix.hpp"
#include "operations/constant_storage.hpp"
#include "runtime/submit.hpp"

#include <clvsip/control.hpp>
#include <clvsip/impl/pulses.hpp>
#include <vsip/impl/operations.hpp>

#include <fmt/format.h>

#include <numbers>

namespace vsip::impl
{
namespace
{

constexpr char const* compression = "clvsip::Pulse_compression";
constexpr char const* doppler = "clvsip::Doppler_filter";

complex<double> phasor(long double turns)
{
  return std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(turns - std::round(turns)));
}

Fft_plan forward_along(char const* call, Type type, Shape shape, int axis, std::int64_t length)
{
  if (shape.count() == 0)
    reject(call, fmt::format("a frame of {} is empty.", to_string(shape)));
  shape.size[axis] = length;
  return {call, type, type, shape, axis, Fft_plan::Scope::one_axis_resizing, true, 1};
}

void require_frame(char const* call, Shape const& given, Shape const& planned)
{
  if (given != planned)
    reject(call, fmt::format("the frame is {}, but this object was planned for {}.",
                             to_string(given), to_string(planned)));
}

/// A whole storage, repeated along every dimension but `axis`.
Operand repeated(Storage& vector, Type type, int axis)
{
  Operand operand{&vector, type};
  operand.stride[axis] = 1;
  return operand;
}

Type type_of_values(Formula const& formula) { return formula.tokens.back().type; }

/// No lag from zero on reaches further into the replica than a pulse is long.
std::int64_t used_taps(Shape const& frame, Formula const& replica)
{
  return std::min(replica.shape.count(), line_length(frame));
}

} // namespace

std::vector<complex<double>> chirp_samples(length_type length, double sample_rate, double start,
                                           double rate)
{
  if (!(sample_rate > 0) || !std::isfinite(sample_rate + start + rate))
    reject("clvsip::chirp",
           fmt::format("the sample rate is {}, the start {} and the rate {}, but all "
                       "must be finite, and the sample rate positive.",
                       sample_rate, start, rate));
  std::vector<complex<double>> samples(length);
  for (index_type n = 0; n != length; ++n)
  {
    auto const t = static_cast<long double>(n) / sample_rate;
    samples[n] = phasor((start + rate * t / 2) * t);
  }
  return samples;
}

std::vector<complex<double>> complex_values(Formula const& vector)
{
  clvsip::Scoped_backend const host(clvsip::Backend::cpu);
  Temporary const values(Type::cf64, vector.shape);
  Postfix widened = vector;
  if (type_of_values(vector) != Type::cf64)
    widened = {Op::cast, Type::cf64, {widened}};
  submit_assignment(values.region().operand, widened.over(vector.shape));
  auto& storage = *values.region().operand.storage;
  acquire_for_reading(storage);
  auto const* const first = reinterpret_cast<complex<double> const*>(storage.host());
  return {first, first + vector.shape.count()};
}

void submit_beams(Region const& conjugate_weights, Region const& frame, Operand const& beams)
{
  char const* const call = "clvsip::beamform";
  auto const [weights, weights_shape] = conjugate_weights;
  if (weights_shape.size[1] != frame.shape.size[0])
    reject(call,
           fmt::format("the weights are {} (beams x channels), but the frame has {} channels.",
                       to_string(weights_shape), frame.shape.size[0]));
  // The terms have beams where the frame has channels, and the channels last.
  auto terms = frame.shape;
  int const last = terms.rank++;
  terms.size[last] = std::exchange(terms.size[0], weights_shape.size[0]);
  auto samples = frame.operand;
  samples.stride[last] = std::exchange(samples.stride[0], 0);
  auto factors = weights;
  factors.stride[last] = std::exchange(factors.stride[1], 0);
  submit_sum(call, Postfix(Op::mul, beams.type, {factors, samples}).over(terms), beams);
}

Matched_filter::Matched_filter(Shape const& frame, Formula const& replica, bool is_circular)
  : frame_(frame),
    forward_(forward_along(
        compression, type_of_values(replica), frame, frame.rank - 1,
        is_circular ? line_length(frame)
                    : power_of_two_above(line_length(frame) +
                                         std::max<std::int64_t>(used_taps(frame, replica) - 1, 0))))
{
  auto const taps = used_taps(frame, replica);
  if (taps == 0)
    reject(compression, "the replica is empty.");
  if (is_circular && replica.shape.count() > taps)
    reject(compression,
           fmt::format("the replica has {} samples, but a circular correlation takes at "
                       "most the pulse's {}.",
                       replica.shape.count(), taps));

  // Done once, this is not worth a device's programs.
  clvsip::Scoped_backend const host(clvsip::Backend::cpu);
  auto const type = forward_.input_type;
  auto const length = line_length(forward_.shape);
  Temporary const spectrum(type, vector_shape(length));
  auto transform = forward_along(compression, type, vector_shape(length), 0, length);
  transform.scale = 1 / static_cast<double>(length);
  transform.submit({vector_shape(taps), replica.tokens}, spectrum.region());
  submit_assignment(spectrum.region().operand,
                    Postfix(Op::conj, type, {spectrum.formula()}).over(vector_shape(length)));
  response_ = Storage_ref(*spectrum.region().operand.storage);
}

void Matched_filter::submit(Formula const& frame, Region const& output) const
{
  require_frame(compression, frame.shape, frame_);
  auto const type = forward_.input_type;
  Temporary const spectrum(type, forward_.shape);
  forward_.submit(frame, spectrum.region());
  auto inverse = forward_;
  inverse.forward = false;
  Postfix const product(Op::mul, type,
                        {spectrum.formula(), repeated(*response_, type, forward_.axis)});
  inverse.submit(product.over(forward_.shape), output);
}

Doppler_transform::Doppler_transform(Shape const& frame, Formula const& window, length_type bins)
  : frame_(frame),
    forward_(forward_along(doppler, type_of_values(window), frame, frame.rank - 2,
                           bins != 0 ? static_cast<std::int64_t>(bins) : lines_per_plane(frame)))
{
  auto const pulses = lines_per_plane(frame);
  auto const length = lines_per_plane(forward_.shape);
  if (window.shape.count() != pulses || length < pulses)
    reject(doppler, fmt::format("the frame has {} pulses, the window {} weights and the result {} "
                                "bins. Each pulse needs one weight and at least one bin.",
                                pulses, window.shape.count(), length));

  // This tone moves bin 0 to the middle row.
  std::vector<complex<double>> tone(pulses);
  for (std::int64_t n = 0; n != pulses; ++n)
    tone[n] = phasor(static_cast<long double>(length / 2 * n % length) / length);
  auto const centring = storage_holding(std::span<complex<double> const>(tone));

  clvsip::Scoped_backend const host(clvsip::Backend::cpu);
  auto const type = forward_.input_type;
  Postfix factors = repeated(*centring, Type::cf64, 0);
  if (type != Type::cf64)
    factors = {Op::cast, type, {factors}};
  weights_ = create_storage(window.shape, size_of(type));
  submit_assignment(repeated(*weights_, type, 0),
                    Postfix(Op::mul, type, {window, factors}).over(window.shape));
}

void Doppler_transform::submit(Formula const& frame, Region const& output) const
{
  require_frame(doppler, frame.shape, frame_);
  auto const type = forward_.input_type;
  forward_.submit(
      Postfix(Op::mul, type, {frame, repeated(*weights_, type, forward_.axis)}).over(frame_),
      output);
}

} // namespace vsip::impl
