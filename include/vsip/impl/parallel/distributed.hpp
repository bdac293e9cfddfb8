// The term for any subview of a distributed Dense block.
#pragma once

#include <vsip/impl/expression.hpp>
#include <vsip/impl/foreign.hpp>
#include <vsip/impl/parallel/transfers.hpp>
#include <vsip/impl/strided.hpp>

namespace vsip::impl
{

template <dimension_type D, typename T>
Strided<D, T> as_strided(Local_values values)
{
  return {std::move(values.storage), resized<D>(values.sizes), resized<D>(values.layout)};
}

template <dimension_type D, typename T>
Local_values as_local_values(Strided<D, T> const& term)
{
  return {Storage_ref(term.impl_storage()), resized<max_rank>(term.impl_sizes(), 1),
          resized<max_rank>(term.impl_layout())};
}

namespace exposed
{

template <typename Source>
struct Element_of
{
  Source source;
  Point<Source::dim> at;

  auto get() const { return source.impl_get(at); }
  void put(typename Source::value_type const& value) const { source.impl_put(at, value); }
};

template <dimension_type D, typename T>
class Distributed;

template <dimension_type D, typename T>
using Distributed_reference = Element_proxy<Element_of<Distributed<D, T>>, T>;

/// It is not native, so an operation that knows nothing of processors computes on a whole copy.
/// Expressions copy their terms, so what only several processors need is behind a pointer.
template <dimension_type D, typename T>
class Distributed : public Term_block<Distributed<D, T>, D, T>
{
public:
  using map_type = Distributed_map;
  using reference_type = Distributed_reference<D, T>;
  using const_reference_type = T;

  static constexpr bool impl_native = false;
  static constexpr bool impl_distributed = true;
  static constexpr std::size_t impl_tokens = 0;
  template <dimension_type E>
  using impl_mapped = Distributed<E, T>;
  template <Part>
  using impl_part_type = Distributed<D, Real_of<T>>;

  /// On one processor there is no holding. On several, only the sizes of `undivided` count.
  Distributed(Partition const& partition, Strided<D, T> undivided, Shared_holding holding = {})
    : partition_(&partition), undivided_(std::move(undivided)), holding_(std::move(holding))
  {}

  /// New values on several processors, unspecified until an operation writes them.
  explicit Distributed(Ownership const& ownership)
    : Distributed(allocate_holding(ownership, sizeof(T)))
  {}

  map_type map() const { return map_type(*partition_); }
  Sizes<D> const& impl_sizes() const { return undivided_.impl_sizes(); }

  Ownership impl_ownership() const
  {
    return holding_ ? holding_->ownership : Ownership::of_block(partition_, impl_sizes());
  }

  /// For one processor, which holds every element.
  Strided<D, T> const& impl_undivided() const { return undivided_; }
  /// For several.
  Holding const& impl_holding() const { return *holding_; }

  bool impl_all_leaves(auto const& holds) const { return holds(*this); }

  T impl_get(Point<D> const& at) const
  {
    if (is_alone)
      return undivided_.impl_get(at);
    T value;
    get_distributed(impl_holding(), resized<max_rank>(at), &value);
    return value;
  }

  void impl_put(Point<D> const& at, T const& value) const
  {
    if (is_alone)
      return undivided_.impl_put(at, value);
    put_distributed(impl_holding(), resized<max_rank>(at), &value);
  }

  T impl_peek(Point<D> const& at) const { return impl_get(at); }
  void impl_poke(Point<D> const& at, T const& value) const { impl_put(at, value); }

  template <typename Qualified>
  auto impl_reference(Point<D> const& at) const
  {
    if constexpr (std::is_const_v<Qualified>)
      return impl_get(at);
    else
      return reference_type({*this, at});
  }

  template <dimension_type E>
  impl_mapped<E> impl_map(Affine<E, D> const& map) const
  {
    return {*partition_, undivided_.impl_map(map),
            holding_ ? subview_of(*holding_, resized<max_rank, max_rank>(map)) : nullptr};
  }

  template <Part P>
  impl_part_type<P> impl_part() const
  {
    return {*partition_, undivided_.template impl_part<P>(),
            holding_ ? part_of(*holding_, P == Part::imag) : nullptr};
  }

private:
  explicit Distributed(Shared_holding const& holding)
    : Distributed(*holding->ownership.partition,
                  as_strided<D, T>({holding->storage, holding->ownership.sizes(), {}}), holding)
  {}

  Partition const* partition_;
  Strided<D, T> undivided_;
  Shared_holding holding_;
};

} // namespace exposed

/// Calls `visit` with the ownership of each distributed block that the term reads.
template <Term Source>
void for_each_ownership(Source const& source, auto const& visit)
{
  source.impl_all_leaves([&]<typename Leaf>(Leaf const& leaf) {
    if constexpr (Leaf::impl_distributed)
      visit(leaf.impl_ownership());
    return true;
  });
}

/// That of an expression is the best frame among those of its operands.
template <Term Source>
Ownership ownership_of(Source const& source)
{
  auto best = Ownership::of_block(nullptr, source.impl_sizes());
  for_each_ownership(source, [&](Ownership const& candidate) {
    if (!best.partition || is_better_frame(candidate, best))
      best = candidate;
  });
  return best;
}

template <Term Source>
Distributed_map map_of_term(Source const& source)
{
  return Distributed_map(*ownership_of(source).partition);
}

} // namespace vsip::impl
