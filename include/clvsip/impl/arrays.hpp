// What <clvsip/arrays.hpp> is made of.
#pragma once

#include <clvsip/impl/arguments.hpp>
#include <vsip/impl/operations.hpp>
#include <vsip/tensor.hpp>

namespace clvsip
{

/// What `take` does with an index that lies outside the view.
enum class Out_of_range : std::uint8_t {
  /// Throws. To know, it waits for indices that a device has yet to compute.
  raise,
  wrap,
  /// Takes the nearest element, so all negative indices give the first.
  clip
};

} // namespace clvsip

namespace vsip::impl
{

// The compiled side. `indices` may be null.

void submit_mean(Formula const& values, Operand const& output, int axis);
void submit_extremum(Reduction, Formula const& values, int axis, Operand const& output,
                     Region const* indices);
void submit_median(Formula const& values, int axis, Operand const& output);
void submit_sort(Formula const& values, int axis, Region const& output, Region const* indices);

/// How many windows of that length a line has. Throws if none.
length_type count_windows(char const* call, length_type line, length_type window);
void submit_sliding_sum(Region const& input, int axis, Region const& output);

void submit_unwrap(Region const& phase, int axis, double period, Operand const& output);

/// `values` are real, but of the output's complex type.
void submit_analytic_signal(Formula const& values, int axis, Region const& output);

void submit_interpolation(char const* call, Region const& samples, Formula const& places,
                          length_type radius, length_type least_radius, Operand const& output);

void submit_take(Region const& source, int axis, Region const& indices, clvsip::Out_of_range,
                 Region const& output);

/// The view's elements in other `sizes`, of which one may be -1. Throws if they cannot be.
Region reshaped(char const* call, Region const& view, Shape const& sizes);

inline constexpr dimension_type last_axis = VSIP_MAX_DIMENSION + 1;
inline constexpr dimension_type all_axes = VSIP_MAX_DIMENSION + 2;

template <dimension_type D, View Input>
auto reshaped(char const* call, Input const& input, std::array<std::int64_t, D> const& wanted)
{
  using T = typename Input::value_type;
  auto const stored = stored_input(input.impl_term());
  Shape shape{D};
  std::copy_n(wanted.begin(), D, shape.size.begin());
  auto const region = reshaped(call, stored.impl_region(), shape);
  Linear<D> layout{region.operand.offset};
  std::copy_n(region.operand.stride.begin(), D, layout.stride.begin());
  Strided<D, T> result(Storage_ref(stored.impl_storage()), sizes_of(domain_of<D>(region.shape)),
                       layout);
  if constexpr (Stored<Term_of<Input>> && Writable<Input, Input::dim, T>)
    return view_of(std::move(result));
  else
    return const_view_of(std::move(result));
}

template <View V, dimension_type Axis>
constexpr int axis_in()
{
  static_assert(Axis < V::dim || Axis == last_axis, "the view has no such dimension");
  return Axis < V::dim ? Axis : V::dim - 1;
}

template <View V>
auto ordered_value()
{
  using T = typename V::value_type;
  static_assert(!Complex<T>, "complex values have no order; take mag() or magsq()");
  static_assert(!std::is_same_v<T, bool>, "this function takes numbers, not bool");
  return T();
}

template <View V>
using Ordered_value = decltype(ordered_value<V>());

/// Has `submit` make one T of each line.
template <dimension_type Axis, typename T, View Input>
auto fold_along(Input const& input, auto const& submit)
{
  static_assert(Input::dim > 1, "of a Vector, take sumval, meanval, maxval or median");
  static_assert(type_of<T> != Type::opaque, "this function takes numbers");
  Sizes<Input::dim - 1> sizes;
  for (int d = 0; d != Input::dim - 1; ++d)
    sizes[d] = input.impl_sizes()[d + (d >= axis_in<Input, Axis>())];
  Strided<Input::dim - 1, T> result(sizes);
  auto const values = input_as<T>(input);
  submit(Described(values), result.impl_operand());
  return const_view_of(std::move(result));
}

template <Reduction Kind, dimension_type Axis, View Input>
auto extremum_along(Input const& input, View auto const&... indices)
{
  return fold_along<Axis, Ordered_value<Input>>(
      input, [&](Formula const& values, Operand const& output) {
        if constexpr (sizeof...(indices) == 0)
          submit_extremum(Kind, values, Axis, output, nullptr);
        else
          with_region(indices..., [&](Region const& places) {
            submit_extremum(Kind, values, Axis, output, &places);
          });
      });
}

/// The fold of all the values as a T, in a Vector of one element.
template <Reduction Kind, typename T, View Input>
auto fold_all(char const* call, Input const& input)
{
  static_assert(type_of<T> != Type::opaque, "this function takes numbers");
  Strided<1, T> result(Sizes<1>{1});
  if (input.size() != 0)
    submit_reduction(call, Kind, Described(input_as<T>(input)), result.impl_operand());
  else if (Kind == Reduction::sum)
    assign(result, Constant<T>{});
  else
    reject(call, "the view is empty.");
  return const_view_of(std::move(result));
}

template <View Input>
using Total = std::conditional_t<std::is_same_v<typename Input::value_type, bool>, length_type,
                                 Sum_type<Term_of<Input>>>;

template <dimension_type Axis, View Input>
void sort_along(Input const& input, View auto const& output, Region const* indices)
{
  static_assert(type_of<Ordered_value<Input>> != Type::opaque, "sort takes numbers");
  auto const values = native_input(input.impl_term());
  with_region(output, [&](Region const& sorted) {
    submit_sort(Described(values), axis_in<Input, Axis>(), sorted, indices);
  });
}

template <View Samples, View Places>
auto interpolate(char const* call, Samples const& samples, Places const& places, length_type radius,
                 length_type least_radius)
{
  using T = typename Samples::value_type;
  using Place = typename Places::value_type;
  static_assert(Floating<T> && Floating<Place> && !Complex<Place>,
                "the samples and the places are float or double, and the places are real");
  static_assert(Samples::dim == 1 || Samples::dim == Places::dim,
                "the samples are a Vector, or the same kind of view as the places");
  Strided<Places::dim, T> result(places.impl_sizes());
  auto const lines = stored_input(samples.impl_term());
  auto const wanted = native_input(places.impl_term());
  submit_interpolation(call, lines.impl_region(), Described(wanted), radius, least_radius,
                       result.impl_operand());
  return const_view_of(std::move(result));
}

} // namespace vsip::impl
