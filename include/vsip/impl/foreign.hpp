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

struct No_base
{};

/// What `view(i)` gives if the block offers only get and put. The operators of std::complex are
/// templates, which see no conversion, so a complex proxy is also a copy of its value.
template <typename Element, typename T>
class Element_proxy : public std::conditional_t<Complex<T>, T, No_base>
{
public:
  explicit Element_proxy(Element const& element) : element_(element)
  {
    if constexpr (Complex<T>)
      T::operator=(element.get());
  }
  Element_proxy(Element_proxy const&) = default;
  ~Element_proxy() = default;

  operator T() const
    requires(!Complex<T>)
  {
    return element_.get();
  }

  Element_proxy& operator=(T const& value)
  {
    element_.put(value);
    if constexpr (Complex<T>)
      T::operator=(value);
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies a value
  Element_proxy& operator=(Element_proxy const& other) { return *this = other.element_.get(); }
  Element_proxy& operator+=(T const& value) { return *this = element_.get() + value; }
  Element_proxy& operator-=(T const& value) { return *this = element_.get() - value; }
  Element_proxy& operator*=(T const& value) { return *this = element_.get() * value; }
  Element_proxy& operator/=(T const& value) { return *this = element_.get() / value; }
  Element_proxy& operator&=(T const& value) { return *this = element_.get() & value; }
  Element_proxy& operator|=(T const& value) { return *this = element_.get() | value; }
  Element_proxy& operator^=(T const& value) { return *this = element_.get() ^ value; }

  // These hide the setters of std::complex, which would change only the copy.
  Real_of<T> real() const { return element_.get().real(); }
  Real_of<T> imag() const { return element_.get().imag(); }

private:
  Element element_;
};

/// Part `P` of one element. Like a reference it holds no count, so threads may share the block.
template <dimension_type Rank, typename Block, Part P = Part::all>
class Foreign_element
{
  using T = Part_value<Block, P>;
  using Whole = typename Block::value_type;

public:
  Foreign_element(Block& block, Point<Rank> const& at) : block_(&block), at_(at) {}

  T get() const
  {
    if constexpr (P == Part::all)
      return get_whole();
    else
      return P == Part::real ? get_whole().real() : get_whole().imag();
  }

  void put(T const& value) const
  {
    if constexpr (P == Part::all)
      put_whole(value);
    else if constexpr (P == Part::real)
      put_whole(Whole(value, get_whole().imag()));
    else
      put_whole(Whole(get_whole().real(), value));
  }

  /// The value if `Qualified` is const, and else a proxy.
  template <typename Qualified>
  auto reference() const
  {
    if constexpr (std::is_const_v<Qualified>)
      return get();
    else
      return Element_proxy<Foreign_element, T>(*this);
  }

private:
  Whole get_whole() const
  {
    if constexpr (Rank == 1)
      return block_->get(at_[0]);
    else if constexpr (Rank == 2)
      return block_->get(at_[0], at_[1]);
    else
      return block_->get(at_[0], at_[1], at_[2]);
  }

  void put_whole(Whole const& value) const
  {
    if constexpr (Rank == 1)
      block_->put(at_[0], value);
    else if constexpr (Rank == 2)
      block_->put(at_[0], at_[1], value);
    else
      block_->put(at_[0], at_[1], at_[2], value);
  }

  Block* block_;
  Point<Rank> at_;
};

/// A D-dimensional view of part `P` of a block that is accessed with `Rank` indices.
template <dimension_type D, dimension_type Rank, typename Block, Part P = Part::all>
class Foreign : public Term_block<Foreign<D, Rank, Block, P>, D, Part_value<Block, P>>
{
  using T = Part_value<Block, P>;
  using Element = Foreign_element<Rank, Block, P>;

public:
  using reference_type = Element_proxy<Element, T>;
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

  T impl_get(Point<D> const& at) const { return element(at).get(); }
  void impl_put(Point<D> const& at, T const& value) const { element(at).put(value); }
  T impl_peek(Point<D> const& at) const { return impl_get(at); }
  void impl_poke(Point<D> const& at, T const& value) const { impl_put(at, value); }

  template <typename Qualified>
  auto impl_reference(Point<D> const& at) const
  {
    return element(at).template reference<Qualified>();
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
  Element element(Point<D> const& at) const { return {*block_, map_(at)}; }

  Block_handle<Block> block_;
  Affine<D, Rank> map_;
};

} // namespace exposed

} // namespace vsip::impl
