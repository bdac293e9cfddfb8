// [math.fns.reductions] and [math.fns.reductidx].
#pragma once

#include <vsip/impl/assign.hpp>
#include <vsip/impl/elementwise.hpp>

namespace vsip
{
namespace impl
{

template <typename T>
struct Found
{
  T value;
  std::int64_t position = 0;
};

template <Reduction Kind, Term Source>
auto reduce_inline(Source const& source)
{
  using T = typename Source::value_type;
  auto const& sizes = source.impl_sizes();
  if constexpr (Kind == Reduction::sum)
  {
    Wide_sum<T> sum{};
    for_each_point(sizes, [&](auto const& at) {
      sum = fn::add()(sum, convert<Wide_sum<T>>(source.impl_peek(at)));
    });
    return Found<T>{convert<T>(sum)};
  }
  else if constexpr (Kind == Reduction::all || Kind == Reduction::any)
  {
    T bits = no_bits<Kind, T>;
    for_each_point(sizes,
                   [&](auto const& at) { bits = fold_bits<Kind>(bits, source.impl_peek(at)); });
    return Found<T>{bits};
  }
  else
  {
    Found<T> best{};
    std::int64_t position = 0;
    for_each_point(sizes, [&](auto const& at) {
      if (T const value = source.impl_peek(at); position == 0 || improves<Kind>(value, best.value))
        best = {value, position};
      ++position;
    });
    return best;
  }
}

template <Reduction Kind, Term Source>
auto reduce_native(char const* call, Source const& source)
{
  using T = typename Source::value_type;
  auto const count = source.size();
  bool const packed = is_packed(source, source.impl_sizes());
  bool const on_host = inline_limit != 0 && host_may_read(source);
  if constexpr (Kind == Reduction::sum)
    if (on_host && packed && count < packed_inline_limit) [[likely]]
      return Found<T>{
          convert<T>(wide_sum<T>(count, [&](index_type i) { return source.impl_peek(Nth{i}); }))};
  if (count == 0 || (on_host && count < (packed ? packed_inline_limit : inline_limit)))
    return reduce_inline<Kind>(source);

  auto const result = run_reduction(call, Kind, Described(source));
  return Found<T>{result.value.template as<T>(), result.position};
}

template <Reduction Kind, Term Source>
[[gnu::noinline]] Found<typename Source::value_type> reduce_distributed(char const* call,
                                                                        Source const& source);

template <Reduction Kind, Term Source>
Found<typename Source::value_type> reduce(char const* call, Source const& source)
{
  using T = typename Source::value_type;
  if constexpr (Source::impl_distributed)
    return is_alone ? impl::reduce<Kind>(call, undivided(source))
                    : reduce_distributed<Kind>(call, source);
  else if constexpr (type_of<T> == Type::opaque)
  {
    trace_host_loop(call, shape_of(source.impl_sizes()), true);
    acquire_leaves(source);
    return reduce_inline<Kind>(source);
  }
  else if constexpr (!Source::impl_native)
    return reduce<Kind>(call, evaluate(source));
  else
    return reduce_native<Kind>(call, source);
}

/// Each processor reduces its part. All then reduce those results alike, in the order of their
/// positions, so that a tie ends as it would on one processor.
template <Reduction Kind, Term Source>
Found<typename Source::value_type> reduce_distributed(char const* call, Source const& source)
{
  using T = typename Source::value_type;
  auto const frame = ownership_of(source);
  auto const part = localised<Source::dim>(source, frame);
  std::optional<Found<T>> own;
  try
  {
    if (part.size() != 0)
      own = reduce<Kind>(call, part);
  }
  catch (...)
  {
    end_job_with_exception();
  }
  std::vector<Partition const*> operands;
  for_each_ownership(source, [&](Ownership const& each) { operands.push_back(each.partition); });
  auto const [values, positions] =
      share_results(call, operands, frame, int(Kind), sizeof(T), own ? &own->value : nullptr,
                    own ? own->position : 0);
  auto const found = reduce_inline<Kind>(as_strided<1, T>(values));
  return {found.value, positions.empty() ? 0 : positions[static_cast<index_type>(found.position)]};
}

template <Reduction Kind, View V>
auto reduce_view(char const* call, V const& view)
{
  return view.impl_with_term([&](auto const& term) { return reduce<Kind>(call, term); });
}

template <Reduction Kind, View V>
VSIP_IMPL_FLAT auto extremum(char const* call, V const& view, Index<V::dim>& index)
{
  if (view.size() == 0)
    reject(call, "the view is empty.");
  auto const found = reduce_view<Kind>(call, view);
  auto const point = nth_point(view.impl_sizes(), static_cast<index_type>(found.position));
  for (dimension_type d = 0; d != V::dim; ++d)
    index[d] = point[d];
  return found.value;
}

template <Reduction Kind, View V>
  requires Complex<typename V::value_type>
auto extremum(char const*, V const&, Index<V::dim>&)
{
  static_assert(sizeof(V) == 0, "complex values have no order; use maxmgval or minmgval");
  return Real_of<typename V::value_type>();
}

/// The view's values in a type whose sums and squares do not wrap.
template <View V>
auto widened(V const& view)
{
  using T = typename V::value_type;
  return view_as<std::conditional_t<Inexact<T>, T, Promoted<T, Wide_integer<T>>>>(view);
}

/// The mean as a T. The count is as exact as the quotient needs it.
template <typename T, typename Sum>
T mean_of(Sum sum, length_type count)
{
  using Wide = Promoted<Real_of<Sum>, std::conditional_t<Inexact<Sum>, double, std::int64_t>>;
  using Quotient = std::conditional_t<Complex<Sum>, fn::unscale, fn::div>;
  return convert<T>(Quotient()(convert<Like<Sum, Wide>>(sum), static_cast<Wide>(count)));
}

} // namespace impl

/// Of a bool view, the number of true values.
template <impl::View V>
VSIP_IMPL_FLAT auto sumval(V const& view)
{
  using T = typename V::value_type;
  if constexpr (std::is_same_v<T, bool>)
    return vsip::sumval(impl::view_as<length_type>(view));
  else if constexpr (impl::is_of_narrow<impl::Term_of<V>>)
    return vsip::sumval(impl::widened(view));
  else
    return impl::reduce_view<impl::Reduction::sum>("sumval", view).value;
}

/// The sum of the squares.
template <impl::View V>
VSIP_IMPL_FLAT auto sumsqval(V const& view)
{
  return vsip::sumval(vsip::sq(view));
}

template <impl::View V>
auto meanval(V const& view)
{
  using T = typename V::value_type;
  auto const sum = vsip::sumval(impl::widened(view));
  if constexpr (impl::Inexact<T>)
    if (!impl::all_finite(sum)) [[unlikely]]
    {
      // The sum may overflow though the mean does not.
      constexpr impl::Real_of<T> headroom = 0x1p40F;
      return impl::mean_of<T>(vsip::sumval(view * (1 / headroom)), view.size()) * headroom;
    }
  return impl::mean_of<T>(sum, view.size());
}

/// The mean of the squared magnitudes.
template <impl::View V>
auto meansqval(V const& view)
{
  if constexpr (impl::is_of_narrow<impl::Term_of<V>>)
    return vsip::meanval(vsip::magsq(view));
  else
    return static_cast<impl::Real_of<typename V::value_type>>(
        vsip::meanval(vsip::magsq(impl::widened(view))));
}

/// Of an integer view, the bitwise and.
template <impl::View V>
VSIP_IMPL_FLAT auto alltrue(V const& view)
{
  static_assert(std::is_integral_v<typename V::value_type>, "alltrue takes bool or integer values");
  return impl::reduce_view<impl::Reduction::all>("alltrue", view).value;
}

/// Of an integer view, the bitwise or.
template <impl::View V>
VSIP_IMPL_FLAT auto anytrue(V const& view)
{
  static_assert(std::is_integral_v<typename V::value_type>, "anytrue takes bool or integer values");
  return impl::reduce_view<impl::Reduction::any>("anytrue", view).value;
}

// The extrema skip NaN. Of equal values, the one with the lexicographically least index is found.
#define VSIP_IMPL_EXTREMUM(name, kind, measure)                                                    \
  template <impl::View V>                                                                          \
  auto name(V const& view, Index<V::dim>& index)                                                   \
  {                                                                                                \
    return impl::extremum<impl::Reduction::kind>(#name, measure, index);                           \
  }
/// Returns the greatest value, and sets `index` to its place.
VSIP_IMPL_EXTREMUM(maxval, maximum, view)
/// Returns the least value, and sets `index` to its place.
VSIP_IMPL_EXTREMUM(minval, minimum, view)
/// Returns the greatest magnitude, and sets `index` to its place.
VSIP_IMPL_EXTREMUM(maxmgval, maximum, vsip::mag(view))
/// Returns the least magnitude, and sets `index` to its place.
VSIP_IMPL_EXTREMUM(minmgval, minimum, vsip::mag(view))
/// Returns the greatest squared magnitude, and sets `index` to its place.
VSIP_IMPL_EXTREMUM(maxmgsqval, maximum, vsip::magsq(view))
/// Returns the least squared magnitude, and sets `index` to its place.
VSIP_IMPL_EXTREMUM(minmgsqval, minimum, vsip::magsq(view))
#undef VSIP_IMPL_EXTREMUM

} // namespace vsip
