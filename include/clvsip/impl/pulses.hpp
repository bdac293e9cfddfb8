// What <clvsip/pulses.hpp> is made of.
#pragma once

#include <clvsip/impl/arguments.hpp>
#include <vsip/impl/signal/fft_plan.hpp>
#include <vsip/tensor.hpp>

#include <vector>

namespace vsip::impl
{

std::vector<complex<double>> chirp_samples(length_type length, double sample_rate, double start,
                                           double rate);

/// The values of a complex vector, on the host.
std::vector<complex<double>> complex_values(Formula const&);

void submit_beams(Region const& conjugate_weights, Region const& frame, Operand const& beams);

void submit_cross_ambiguity(Formula const& surveillance, Formula const& reference,
                            Region const& map);

// The two steps take and give the complex type of the vector that they are made with.

class Matched_filter
{
public:
  Matched_filter(Shape const& frame, Formula const& replica, bool is_circular);

  Shape const& output_shape() const { return frame_; }
  void submit(Formula const& frame, Region const& output) const;

private:
  Shape frame_;
  Fft_plan forward_;
  Storage_ref response_;
};

class Doppler_transform
{
public:
  Doppler_transform(Shape const& frame, Formula const& window, length_type bins);

  Shape const& output_shape() const { return forward_.shape; }
  void submit(Formula const& frame, Region const& output) const;

private:
  Shape frame_;
  Fft_plan forward_;
  Storage_ref weights_;
};

template <typename T, View V>
auto complex_input(V const& view)
{
  static_assert(Floating<T> && !Complex<T>, "this object's parameter is float or double");
  return input_as<complex<T>>(view);
}

auto complex_values_of(View_of_dim<1> auto const& vector)
{
  return complex_values(Described(complex_input<double>(vector)));
}

/// A digitiser's integers as floats, in which their differences do not wrap.
template <View V>
auto widened_samples(V const& view)
{
  using T = typename V::value_type;
  return cast_term<std::conditional_t<Inexact<T>, T, Like<T, float>>>(view.impl_term());
}

template <typename T, View Frame>
auto run_step(auto const& step, Frame const& frame)
{
  Strided<Frame::dim, complex<T>> result(sizes_of(domain_of<Frame::dim>(step.output_shape())));
  step.submit(Described(complex_input<T>(frame)), result.impl_region());
  return const_view_of(std::move(result));
}

} // namespace vsip::impl
