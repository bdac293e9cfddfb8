// [selgen.selection]
#pragma once

#include <vsip/impl/operations.hpp>
#include <vsip/vector.hpp>

namespace vsip
{
namespace impl
{

template <dimension_type D>
Region first_coordinates(Strided<1, Index<D>> const& indices)
{
  static_assert(sizeof(Index<D>) == D * sizeof(std::uint64_t));
  auto const& layout = indices.impl_layout();
  return {{&indices.impl_storage(), Type::u64, layout.offset * D, {layout.stride[0] * D}},
          shape_of(indices.impl_sizes())};
}

template <dimension_type D>
Point<D> checked_point(char const* call, Index<D> const& index, auto const& sizes)
{
  Point<D> point;
  for (dimension_type d = 0; d != D; ++d)
  {
    if (index[d] >= sizes[d])
      reject_index(call, d, index[d], sizes[d]);
    point[d] = index[d];
  }
  return point;
}

/// Whether a plain loop over `count` elements of these terms beats a task.
template <Term... Terms>
bool is_small_and_on_host(length_type count, Terms const&... terms)
{
  return count == 0 || (count < inline_limit && (host_may_read(terms) && ...));
}

} // namespace impl

/// The first index from `start` on at which `test(v(i), w(i))` holds; if none, at least v.size().
template <typename Test, typename T1, typename T2, typename Block1, typename Block2>
index_type first(index_type start, Test test, const_Vector<T1, Block1> const& v,
                 const_Vector<T2, Block2> const& w)
{
  auto const size = impl::common_sizes("first", v.impl_term(), w.impl_term())[0];
  auto const left = impl::gathered(v.impl_term());
  auto const right = impl::gathered(w.impl_term());
  while (start < size && !test(left.get(start), right.get(start)))
    ++start;
  return start;
}

/// Lists the indices of the values that are not false, in lexicographic order, and returns how
/// many there are. The rest of `indices` is left as it is.
template <impl::View Source, typename Block>
length_type indexbool(Source const& source, Vector<Index<Source::dim>, Block> indices)
{
  using namespace impl;
  if (source.size() == 0)
    return 0;
  auto const flags = native_input(cast_term<bool>(source.impl_term()));
  auto const list = stored_input(indices.impl_term());
  auto const count = run_indexbool(Described(flags), first_coordinates(list));
  if constexpr (!Stored<decltype(indices.impl_term())>)
    assign(indices.impl_term(), list);
  return count;
}

/// A vector of the values of `source` at those indices.
template <impl::View Source, typename Block>
auto gather(Source const& source, const_Vector<Index<Source::dim>, Block> const& indices)
{
  using namespace impl;
  auto const from = gathered(source.impl_term());
  auto const list = stored_input(indices.impl_term());
  Strided<1, typename Source::value_type> result(list.impl_sizes());

  if constexpr (decltype(from)::impl_native)
    if (!is_small_and_on_host(list.size(), from, list))
    {
      submit_gather(stored_input(from).impl_region(), first_coordinates(list),
                    result.impl_operand());
      return const_view_of(std::move(result));
    }
  if constexpr (!decltype(from)::impl_native)
    trace_host_loop("gather", shape_of(list.impl_sizes()), has_opaque_type<Term_of<Source>>);
  for (index_type i = 0; i != list.size(); ++i)
    result.put(i, from.impl_get(checked_point("gather", list.get(i), from.impl_sizes())));
  return const_view_of(std::move(result));
}

/// If an index is repeated, one of its values is stored. If one is out of range, none is.
template <typename T, typename Block0, typename Block1, impl::View Target>
void scatter(const_Vector<T, Block0> const& values,
             const_Vector<Index<Target::dim>, Block1> const& indices, Target target)
{
  using namespace impl;
  using Stored_type = typename Target::value_type;
  static_assert(Writable<Target, Target::dim, Stored_type>, "scatter's output must be writable");
  common_sizes("scatter", values.impl_term(), indices.impl_term());
  auto const from = native_input(cast_term<Stored_type>(values.impl_term()));
  auto const list = stored_input(indices.impl_term());
  auto const& to = target.impl_term();

  if constexpr (std::remove_cvref_t<decltype(to)>::impl_native)
    if (!is_small_and_on_host(list.size(), from, list, to))
      return submit_scatter(Described(from), first_coordinates(list), to.impl_region());
  if constexpr (!Term_of<Target>::impl_native)
    trace_host_loop("scatter", shape_of(list.impl_sizes()), has_opaque_type<Term_of<Target>>);
  auto const point = [&](index_type i) {
    return checked_point("scatter", list.get(i), to.impl_sizes());
  };
  for (index_type i = 0; i != list.size(); ++i)
    point(i);
  auto const copy = evaluate(from);
  for (index_type i = 0; i != list.size(); ++i)
    to.impl_put(point(i), copy.get(i));
}

} // namespace vsip
