// Other ways to look at the same values. Nothing here copies a stored view.
#pragma once

#include <clvsip/impl/arrays.hpp>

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

/// The same elements in row-major order, as a Vector, Matrix or Tensor of one, two or three sizes.
/// One size may be -1, for whatever is left. The result is writable if the view is. It throws if
/// that would need a copy, as to flatten a transpose. An expression is computed at the call.
template <vsip::impl::View Input, std::integral... Lengths>
  requires(sizeof...(Lengths) >= 1 && sizeof...(Lengths) <= 3)
auto reshape(Input const& input, Lengths... sizes)
{
  return vsip::impl::reshaped<sizeof...(Lengths)>("clvsip::reshape", input,
                                                  {static_cast<std::int64_t>(sizes)...});
}

/// As `reshape(input, -1)`.
template <vsip::impl::View Input>
auto flatten(Input const& input)
{
  return vsip::impl::reshaped<1>("clvsip::flatten", input, {-1});
}

/// Windows of `length` values, which start `step` apart along dimension `Axis`. That dimension
/// counts the windows, and a new last one runs along each. The result is read-only.
template <vsip::dimension_type Axis = vsip::impl::last_axis, vsip::impl::View Input>
auto sliding_window(Input const& input, vsip::length_type length, vsip::length_type step = 1)
{
  using namespace vsip::impl;
  static_assert(Input::dim < 3, "the windows of a Tensor would need four dimensions");
  char const* const call = "clvsip::sliding_window";
  constexpr auto axis = axis_in<Input, Axis>();
  Affine<Input::dim + 1, Input::dim> windows;
  for (vsip::dimension_type d = 0; d != Input::dim; ++d)
  {
    windows.sizes[d] = input.size(d);
    windows.parent[d].stride[d] = 1;
  }
  auto const count =
      (count_windows(call, input.size(axis), length) - 1) / positive_count(call, "step", step) + 1;
  windows.sizes[axis] = count;
  windows.sizes.back() = length;
  windows.parent[axis].stride[axis] = count > 1 ? static_cast<vsip::stride_type>(step) : 1;
  windows.parent[axis].stride.back() = 1;
  return const_view_of(gathered(input.impl_term()).impl_map(windows));
}

} // namespace clvsip
