// Work along one dimension of a view. `Axis` is that dimension's number, so along 1 a Matrix is
// taken row by row. Inputs may be expressions, and are read at the call.
#pragma once

#include <clvsip/impl/arrays.hpp>
#include <vsip/impl/signal/fft.hpp>

namespace clvsip
{

/// Repeats a view to the sizes of `like`. Its dimensions become the result's dimensions `Axes`.
/// With no `Axes`, it has one element.
template <vsip::dimension_type... Axes, vsip::impl::View Part, vsip::dimension_type D>
auto broadcast(Part const& part, vsip::Domain<D> const& like)
{
  using namespace vsip::impl;
  auto const sizes = sizes_of(like);
  if constexpr (sizeof...(Axes) == 0)
  {
    if (part.size() != 1)
      reject_sizes("clvsip::broadcast", shape_of(part.impl_sizes()), shape_of(Sizes<1>{1}));
    return const_view_of(part.impl_term().impl_map(Affine<D, Part::dim>{sizes}));
  }
  else
  {
    static_assert(sizeof...(Axes) == Part::dim && ((Axes < D) && ...) &&
                      ((1U << Axes) + ...) == ((1U << Axes) | ...),
                  "broadcast takes a different dimension of the result for each of the view's");
    if (Sizes<Part::dim> const spanned{sizes[Axes]...}; !same(part.impl_sizes(), spanned))
      reject_sizes("clvsip::broadcast", shape_of(part.impl_sizes()), shape_of(spanned));
    return const_view_of(spread<D>(part.impl_term(), sizes, {Axes...}));
  }
}

template <vsip::dimension_type... Axes>
auto broadcast(vsip::impl::View auto const& part, vsip::impl::View auto const& like)
{
  return clvsip::broadcast<Axes...>(part, vsip::impl::domain_of(like.impl_sizes()));
}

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
  using namespace vsip::impl;
  return fold_along<Axis, Ordered_value<Input>>(input,
                                                [](Formula const& values, Operand const& maxima) {
                                                  submit_maximum(values, Axis, maxima, nullptr);
                                                });
}

/// `indices` receives the first place of each maximum along the dimension.
template <vsip::dimension_type Axis, vsip::impl::View Input>
auto max_along(Input const& input,
               vsip::impl::Writable<Input::dim - 1, vsip::index_type> auto indices)
{
  using namespace vsip::impl;
  return fold_along<Axis, Ordered_value<Input>>(
      input, [&](Formula const& values, Operand const& maxima) {
        with_region(indices,
                    [&](Region const& places) { submit_maximum(values, Axis, maxima, &places); });
      });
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
  Sizes<2> const row{1, input.size()};
  if constexpr (Input::dim == 1)
    return median_along<1>(const_view_of(spread<2>(input.impl_term(), row, {1}))).get(0);
  else
  {
    Strided<2, typename Input::value_type> const packed(
        Storage_ref(evaluate(input.impl_term()).impl_storage()), row, Linear<2>::packed(row));
    return median_along<1>(const_view_of(packed)).get(0);
  }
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
  sizes[axis] = count_windows(sizes[axis], length);
  Strided<Input::dim, T> sums(sizes);
  submit_sliding_sum(stored_input(cast_term<T>(input.impl_term())).impl_region(), axis,
                     sums.impl_region());
  return const_view_of(std::move(sums));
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
