// Work along one dimension of a view. `Axis` is that dimension's number, so along 1 a Matrix is
// taken row by row. Inputs may be expressions, and are read at the call.
#pragma once

#include <clvsip/math.hpp>
#include <clvsip/views.hpp>
#include <vsip/impl/signal/fft.hpp>
#include <vsip/impl/signal/freqswap.hpp>

namespace clvsip
{

// These give a Vector of one element, for `broadcast`. Unlike sumval and its kin, they do not wait
// for the device.

/// Narrow integers are summed in 64 bits. Of bool values, it gives the number that are true.
template <vsip::impl::View Input>
auto sum_all(Input const& input)
{
  using namespace vsip::impl;
  return fold_all<Reduction::sum, Total<Input>>("clvsip::sum_all", input);
}

template <vsip::impl::View Input>
auto mean_all(Input const& input)
{
  using namespace vsip::impl;
  using T = typename Input::value_type;
  static_assert(Floating<T>, "mean_all takes float or double values; multiply integers by 1.f");
  if (input.size() == 0)
    reject("clvsip::mean_all", "the view is empty.");
  return fold_all<Reduction::sum, T>("clvsip::mean_all", input) /
         static_cast<Real_of<T>>(input.size());
}

/// As `maxval`, it skips NaN.
template <vsip::impl::View Input>
auto max_all(Input const& input)
{
  using namespace vsip::impl;
  return fold_all<Reduction::maximum, Ordered_value<Input>>("clvsip::max_all", input);
}

/// As `minval`, it skips NaN.
template <vsip::impl::View Input>
auto min_all(Input const& input)
{
  using namespace vsip::impl;
  return fold_all<Reduction::minimum, Ordered_value<Input>>("clvsip::min_all", input);
}

// These take a Matrix or a Tensor, and give a view that lacks dimension `Axis`.

/// Narrow integers are summed in 64 bits. Of bool values, it gives the number that are true.
template <vsip::dimension_type Axis, vsip::impl::View Input>
auto sum_along(Input const& input)
{
  using namespace vsip::impl;
  return fold_along<Axis, Total<Input>>(input, [](Formula const& values, Operand const& sums) {
    submit_sum("clvsip::sum_along", values, sums, Axis);
  });
}

template <vsip::dimension_type Axis, vsip::impl::View Input>
auto mean_along(Input const& input)
{
  using namespace vsip::impl;
  using T = typename Input::value_type;
  static_assert(Floating<T>, "mean_along takes float or double values; multiply integers by 1.f");
  return fold_along<Axis, T>(
      input, [](Formula const& values, Operand const& means) { submit_mean(values, means, Axis); });
}

/// As `maxval`, it skips NaN.
template <vsip::dimension_type Axis, vsip::impl::View Input>
auto max_along(Input const& input)
{
  return vsip::impl::extremum_along<vsip::impl::Reduction::maximum, Axis>(input);
}

/// `indices` receives the first place of each maximum along the dimension.
template <vsip::dimension_type Axis, vsip::impl::View Input>
auto max_along(Input const& input,
               vsip::impl::Writable<Input::dim - 1, vsip::index_type> auto indices)
{
  return vsip::impl::extremum_along<vsip::impl::Reduction::maximum, Axis>(input, indices);
}

/// As `minval`, it skips NaN.
template <vsip::dimension_type Axis, vsip::impl::View Input>
auto min_along(Input const& input)
{
  return vsip::impl::extremum_along<vsip::impl::Reduction::minimum, Axis>(input);
}

/// `indices` receives the first place of each minimum along the dimension.
template <vsip::dimension_type Axis, vsip::impl::View Input>
auto min_along(Input const& input,
               vsip::impl::Writable<Input::dim - 1, vsip::index_type> auto indices)
{
  return vsip::impl::extremum_along<vsip::impl::Reduction::minimum, Axis>(input, indices);
}

/// The middle value, or the mean of the middle two. As `maxval`, it skips NaN.
template <vsip::dimension_type Axis, vsip::impl::View Input>
auto median_along(Input const& input)
{
  using namespace vsip::impl;
  using T = Ordered_value<Input>;
  static_assert(Floating<T>, "a median takes float or double values; multiply integers by 1.f");
  return fold_along<Axis, T>(input, [](Formula const& values, Operand const& medians) {
    submit_median(values, Axis, medians);
  });
}

/// Of all the view's values.
template <vsip::impl::View Input>
auto median(Input const& input)
{
  using namespace vsip::impl;
  if constexpr (Input::dim == 1)
    return median_along<1>(const_view_of(spread<2>(input.impl_term(), {1, input.size()}, {1})))
        .get(0);
  else
    return clvsip::median(clvsip::flatten(const_view_of(evaluate(input.impl_term()))));
}

/// The values at `indices` along dimension `Axis`, whose place the indices' dimensions take. They
/// may be of any integer type, and a negative one counts from the end.
template <vsip::dimension_type Axis = 0, vsip::impl::View Input, vsip::impl::View Indices>
auto take(Input const& input, Indices const& indices, Out_of_range mode = Out_of_range::raise)
{
  using namespace vsip::impl;
  using T = typename Input::value_type;
  constexpr auto axis = axis_in<Input, Axis>();
  constexpr auto dim = Input::dim - 1 + Indices::dim;
  static_assert(std::is_integral_v<typename Indices::value_type> &&
                    !std::is_same_v<typename Indices::value_type, bool>,
                "the indices must be integers");
  static_assert(dim <= 3, "the result would have more than three dimensions");
  static_assert(type_of<T> != Type::opaque, "this function takes numbers");
  Sizes<dim> sizes;
  for (vsip::dimension_type d = 0; d != dim; ++d)
    sizes[d] = d < axis                  ? input.size(d)
               : d < axis + Indices::dim ? indices.size(d - axis)
                                         : input.size(d + 1 - Indices::dim);
  Strided<dim, T> result(sizes);
  submit_take(stored_input(input.impl_term()).impl_region(), axis,
              stored_input(indices.impl_term()).impl_region(), mode, result.impl_region());
  return const_view_of(std::move(result));
}

/// Moves zero frequency to the middle of dimension `Axis`, or by default of every dimension.
template <vsip::dimension_type Axis = vsip::impl::all_axes, vsip::impl::View Input>
auto fftshift(Input const& input)
{
  static_assert(Axis < Input::dim || Axis == vsip::impl::all_axes,
                "the view has no such dimension");
  return vsip::impl::swapped_halves("clvsip::fftshift", input, Axis, false);
}

/// Undoes `fftshift`, from which it differs if a size is odd.
template <vsip::dimension_type Axis = vsip::impl::all_axes, vsip::impl::View Input>
auto ifftshift(Input const& input)
{
  static_assert(Axis < Input::dim || Axis == vsip::impl::all_axes,
                "the view has no such dimension");
  return vsip::impl::swapped_halves("clvsip::ifftshift", input, Axis, true);
}

// These keep every dimension, and work along the last unless `Axis` is given.

/// Into rising order, with -0 before 0 and NaN last. It may work in place.
template <vsip::dimension_type Axis = vsip::impl::last_axis, vsip::impl::View Input>
void sort(Input const& input,
          vsip::impl::Writable<Input::dim, typename Input::value_type> auto output)
{
  vsip::impl::sort_along<Axis>(input, output, nullptr);
}

/// `indices` receives where each value was along the dimension. Equal values keep their order.
template <vsip::dimension_type Axis = vsip::impl::last_axis, vsip::impl::View Input>
void sort(Input const& input,
          vsip::impl::Writable<Input::dim, typename Input::value_type> auto output,
          vsip::impl::Writable<Input::dim, vsip::index_type> auto indices)
{
  using namespace vsip::impl;
  with_region(indices, [&](Region const& places) { sort_along<Axis>(input, output, &places); });
}

/// Element i is the sum of the `length` values from i on, so there are `length - 1` fewer. Nothing
/// is subtracted: a large value spoils only the sums that it is in.
template <vsip::dimension_type Axis = vsip::impl::last_axis, vsip::impl::View Input>
auto sliding_sum(Input const& input, vsip::length_type length)
{
  using namespace vsip::impl;
  using T = Sum_type<Term_of<Input>>;
  constexpr auto axis = axis_in<Input, Axis>();
  auto sizes = input.impl_sizes();
  sizes[axis] = count_windows("clvsip::sliding_sum", sizes[axis], length);
  Strided<Input::dim, T> sums(sizes);
  submit_sliding_sum(stored_input(cast_term<T>(input.impl_term())).impl_region(), axis,
                     sums.impl_region());
  return const_view_of(std::move(sums));
}

/// Adds whole periods to each value, so that it lies at most half a period from the one before.
template <vsip::dimension_type Axis = vsip::impl::last_axis, vsip::impl::View Input>
auto unwrap(Input const& phase, double period = 2 * std::numbers::pi)
{
  using namespace vsip::impl;
  using T = Ordered_value<Input>;
  static_assert(Floating<T>, "unwrap takes float or double values; multiply integers by 1.f");
  Strided<Input::dim, T> result(phase.impl_sizes());
  submit_unwrap(stored_input(phase.impl_term()).impl_region(), axis_in<Input, Axis>(), period,
                result.impl_operand());
  return const_view_of(std::move(result));
}

/// The real values with their Hilbert transform for imaginary parts, as from SciPy's `hilbert`.
/// Each line counts as one period. It is complex double for double values, and otherwise complex
/// float.
template <vsip::dimension_type Axis = vsip::impl::last_axis, vsip::impl::View Input>
auto analytic_signal(Input const& input)
{
  using namespace vsip::impl;
  static_assert(!Complex<typename Input::value_type>, "analytic_signal takes real values");
  using T = std::complex<Precision_of<Input>>;
  Strided<Input::dim, T> result(input.impl_sizes());
  submit_analytic_signal(Described(input_as<T>(input)), axis_in<Input, Axis>(),
                         result.impl_region());
  return const_view_of(std::move(result));
}

// These give the values at `places`, which count samples along the last dimension. The samples have
// zeros all around them. A Vector of samples serves places of any shape; otherwise each line of
// samples has its own line of places.

/// The values at fractional places along the last dimension, with zeros beyond the samples.
template <vsip::impl::View Samples, vsip::impl::View Places>
auto interpolate_linear(Samples const& samples, Places const& places)
{
  return vsip::impl::interpolate("clvsip::interpolate_linear", samples, places, 1, 1);
}

/// By a sinc under a Blackman window, over `radius` samples on each side.
template <vsip::impl::View Samples, vsip::impl::View Places>
auto interpolate_sinc(Samples const& samples, Places const& places, vsip::length_type radius = 8)
{
  return vsip::impl::interpolate("clvsip::interpolate_sinc", samples, places, radius, 2);
}

/// As vsip::Fftm, along any dimension of a Vector, Matrix or Tensor. Along it, an input that is
/// shorter than input_size() is padded with zeros, and a shorter output takes the first values.
template <template <typename, typename> class V, typename In, typename Out,
          vsip::dimension_type Axis, int Direction = vsip::fft_fwd,
          vsip::return_mechanism_type Mechanism = vsip::by_value>
class Fft_along : public vsip::impl::Fft_base<vsip::impl::dim_of<V>, In, Out, Mechanism>
{
  static_assert(Axis < vsip::impl::dim_of<V>, "the view has no such dimension");
  static_assert(Direction == vsip::fft_fwd || Direction == vsip::fft_inv,
                "Fft_along's fifth parameter is fft_fwd or fft_inv");

public:
  Fft_along(vsip::Domain<vsip::impl::dim_of<V>> const& domain, vsip::impl::Real_of<In> scale)
    : Fft_along::Fft_base("clvsip::Fft_along", domain, Axis,
                          vsip::impl::Fft_plan::Scope::one_axis_resizing, Direction, scale)
  {}
};

} // namespace clvsip
