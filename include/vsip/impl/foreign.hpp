// The term for a block that the user wrote. It asks no more of the block than [block.req] does.
#pragma once

#include <vsip/impl/block_handle.hpp>
#include <vsip/impl/term.hpp>

namespace vsip::impl
{

template <typename Block, Part P>
using Part_value = std::conditional_t<P == Part::all, typename Block::value_type,
                                      Real_of<typename Block::value_type>>;

namespace exposed
{

/// Stands for an element of a block that offers only get and put.
template <typename Owner, typename T>
class Element_proxy
{
public:
  Element_proxy(Owner owner, Point<Owner::dim> const& at) : owner_(std::move(owner)), at_(at) {}
  Element_proxy(Element_proxy const&) = default;
  ~Element_proxy() = default;

  operator T() const { return owner_.impl_get(at_); }

  Element_proxy& operator=(T const& value)
  {
    owner_.impl_put(at_, value);
    return *this;
  }
  Element_proxy& operator=(Element_proxy const& other) { return *this = T(other); }
  Element_proxy& operator+=(T const& value) { return *this = T(*this) + value; }
  Element_proxy& operator-=(T const& value) { return *this = T(*this) - value; }
  Element_proxy& operator*=(T const& value) { return *this = T(*this) * value; }
  Element_proxy& operator/=(T const& value) { return *this = T(*this) / value; }

private:
  Owner owner_;
  Point<Owner::dim> at_;
};

/// A D-dimensional view of part `P` of a block that is accessed with `Rank` indices.
template <dimension_type D, dimension_type Rank, typename Block, Part P = Part::all>
class Foreign : public Term_block<Foreign<D, Rank, Block, P>, D, Part_value<Block, P>>
{
  using T = Part_value<Block, P>;
  using Whole = typename Block::value_type;

public:
  using reference_type = Element_proxy<Foreign, T>;
  using const_reference_type = T;

  static constexpr bool impl_native = false;
  static constexpr std::size_t impl_tokens = 0;
  template <dimension_type E>
  using impl_mapped = Foreign<E, Rank, Block, P>;
  template <Part Q>
  using impl_part_type = Foreign<D, Rank, Block, Q>;

  Foreign(Block const& block, Affine<D, Rank> const& map) : block_(block), map_(map) {}

  Sizes<D> const& impl_sizes() const { return map_.sizes; }
  void const* impl_identity() const { return &*block_; }

  bool impl_all_leaves(auto const& holds) const { return holds(*this); }

  T impl_get(Point<D> const& at) const
  {
    if constexpr (P == Part::all)
      return get_whole(map_(at));
    else
      return P == Part::real ? real_part(get_whole(map_(at))) : imag_part(get_whole(map_(at)));
  }

  void impl_put(Point<D> const& at, T const& value) const
  {
    auto const point = map_(at);
    if constexpr (P == Part::all)
      put_whole(point, value);
    else if constexpr (P == Part::real)
      put_whole(point, Whole(value, get_whole(point).imag()));
    else
      put_whole(point, Whole(get_whole(point).real(), value));
  }

  T impl_peek(Point<D> const& at) const { return impl_get(at); }
  void impl_poke(Point<D> const& at, T const& value) const { impl_put(at, value); }

  template <typename Qualified>
  auto impl_reference(Point<D> const& at) const
  {
    if constexpr (std::is_const_v<Qualified>)
      return impl_get(at);
    else
      return reference_type(*this, at);
  }

  template <dimension_type E>
  impl_mapped<E> impl_map(Affine<E, D> const& map) const
  {
    return {*block_, map_.after(map)};
  }

  template <Part Q>
  impl_part_type<Q> impl_part() const
  {
    return {*block_, map_};
  }

private:
  Whole get_whole(Point<Rank> const& at) const
  {
    if constexpr (Rank == 1)
      return (*block_).get(at[0]);
    else if constexpr (Rank == 2)
      return (*block_).get(at[0], at[1]);
    else
      return (*block_).get(at[0], at[1], at[2]);
  }

  void put_whole(Point<Rank> const& at, Whole const& value) const
  {
    if constexpr (Rank == 1)
      (*block_).put(at[0], value);
    else if constexpr (Rank == 2)
      (*block_).put(at[0], at[1], value);
    else
      (*block_).put(at[0], at[1], at[2], value);
  }

  Block_handle<Block> block_;
  Affine<D, Rank> map_;
};

} // namespace exposed

} // namespace vsip::impl
