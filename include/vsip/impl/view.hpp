// [view]: what Vector, Matrix and Tensor have in common.
#pragma once

#include <vsip/impl/apply.hpp>
#include <vsip/impl/assign.hpp>
#include <vsip/impl/block_handle.hpp>
#include <vsip/impl/block_traits.hpp>
#include <vsip/impl/view_fwd.hpp>

namespace vsip::impl
{

/// One subscript for each of D dimensions, of which at least one is a range.
template <dimension_type D, typename... Ts>
concept Slice = D > 1 && sizeof...(Ts) == D && (Subscript<Ts> && ...) && (Range<Ts> || ...);

template <dimension_type D, typename... Ts>
concept Coordinates = sizeof...(Ts) == D && (Coordinate<Ts> && ...);

/// [block.req]: a block may take one index as well as several, but no other number.
template <typename Block, dimension_type D>
concept Takes_indices = (D == 1 && requires(Block& block, index_type i) { block.get(i); }) ||
                        (D == 2 && requires(Block& block, index_type i) { block.get(i, i); }) ||
                        (D == 3 && requires(Block& block, index_type i) { block.get(i, i, i); });

namespace exposed
{

/// The base of const_Vector, const_Matrix and const_Tensor.
template <dimension_type D, typename T, typename Block>
class Const_view : public View_tag
{
  static_assert(std::is_same_v<T, typename Block::value_type>,
                "a view and its block must have the same value type");

protected:
  using Plain_block = std::remove_const_t<Block>;
  using Handle = Block_handle<Plain_block>;
  using Own_term = Term_for_block<D, Plain_block>;
  template <dimension_type E>
  using Sub_block = typename Own_term::template impl_mapped<E>;
  template <Part P>
  using Part_block = typename Own_term::template impl_part_type<P>;
  template <dimension_type E>
  using Const_subview = Const_view_for<E, T, Sub_block<E>>;
  using Patch_block = typename Term_for_block<D, Local_block<Plain_block>>::template impl_mapped<D>;

public:
  static constexpr dimension_type dim = D;
  using block_type = Block;
  using value_type = T;
  using reference_type = typename Block::reference_type;
  using const_reference_type = typename Block::const_reference_type;

  using subview_type = Const_subview<D>;
  using const_subview_type = subview_type;
  using realview_type = Const_view_for<D, Real_of<T>, Part_block<Part::real>>;
  using const_realview_type = realview_type;
  using imagview_type = Const_view_for<D, Real_of<T>, Part_block<Part::imag>>;
  using const_imagview_type = imagview_type;
  using local_type = Const_view_for<D, T, Local_block<Block>>;
  using local_patch_type = Const_view_for<D, T, Patch_block>;

  Const_view(From_handle, Handle handle) : block_(std::move(handle)) {}
  Const_view(Block& block) : block_(block)
  {
    // Not in the class, because generic code names such types without making them.
    static_assert(Takes_indices<Plain_block, D>, "the view and its block differ in dimension");
  }
  Const_view(Const_view const&) = default;
  Const_view& operator=(Const_view const&) = delete;
  ~Const_view() = default;

  /// Exists only to say what is wrong.
  template <typename Source>
  void operator=(Source&&)
  {
    static_assert(sizeof(Source) == 0, "a const_ view or an expression is read-only");
  }

  Block& block() const { return *block_; }
  length_type size() const { return count_of(impl_sizes()); }
  length_type size(dimension_type d) const
  {
    if (d >= D)
      reject_dimension(d, D);
    return impl_sizes()[d];
  }

  template <typename... Indices>
    requires Coordinates<D, Indices...>
  T get(Indices... indices) const
  {
    if constexpr (Dense_block<Block>)
      return block().template impl_get<D>(point(indices...));
    else if constexpr (Term<Block>)
      return block().impl_get(point(indices...));
    else
      return foreign_element(point(indices...)).get();
  }

  template <typename... Indices>
    requires Coordinates<D, Indices...>
  decltype(auto) operator()(Indices... indices) const
  {
    return reference<T const>(point(indices...));
  }

  const_subview_type get(Domain<D> const& domain) const
  {
    return const_view_of(mapped(subset<D>(impl_sizes(), domain)));
  }
  const_subview_type operator()(Domain<D> const& domain) const { return get(domain); }

  template <typename... Subscripts>
    requires Slice<D, Subscripts...>
  auto operator()(Subscripts... subscripts) const
  {
    return const_view_of(mapped(slice(impl_sizes(), subscripts...)));
  }

  const_realview_type real() const
    requires Complex<T>
  {
    return const_view_of(part<Part::real>());
  }
  const_imagview_type imag() const
    requires Complex<T>
  {
    return const_view_of(part<Part::imag>());
  }

  local_type local() const { return {From_handle(), local_handle()}; }
  local_patch_type local(index_type patch) const { return const_view_of(local_patch(patch)); }

  Sizes<D> impl_sizes() const { return sizes_of_block<D>(*block_); }
  /// A reference if the block is a term already.
  decltype(auto) impl_term() const { return term_of_block<D>(*block_); }

  /// Calls `use` with the term, which is cheaper than taking it.
  decltype(auto) impl_with_term(auto const& use) const
  {
    if constexpr (Local_dense_block<Block>)
      return use(block().template impl_borrow<D>().term);
    else
      return use(impl_term());
  }

protected:
  /// Allocates the block; `rest` is its map, or a value and its map.
  template <typename... Rest>
  static Handle allocate(Domain<D> const& domain, Rest const&... rest)
  {
    static_assert(!Term<Block> || Stored<Block>, "this kind of view cannot allocate a block");
    return Handle(std::in_place, domain, rest...);
  }

  /// A new block with the values of `source`, unless the two block types differ only in const.
  template <View Source>
  static Handle copy_of(Source const& source)
  {
    if constexpr (std::is_same_v<Block, typename Source::block_type const>)
      return Handle(source.block());
    else
    {
      auto copy = allocate(domain_of(source.impl_sizes()), typename Block::map_type());
      assign(term_of_block<D>(*copy), source.impl_term());
      return copy;
    }
  }

  template <typename... Indices>
  Point<D> point(Indices... indices) const
  {
    Point<D> const at{static_cast<index_type>(indices)...};
    check_bounds(at, impl_sizes());
    return at;
  }

  template <typename Qualified>
  decltype(auto) reference(Point<D> const& at) const
  {
    if constexpr (Dense_block<Block>)
      return block().template impl_reference<Qualified, D>(at);
    else if constexpr (Term<Block>)
      return block().template impl_reference<Qualified>(at);
    else
      return foreign_element(at).template reference<Qualified>();
  }

  auto foreign_element(Point<D> const& at) const
  {
    return Foreign_element<D, Plain_block>(*block_, at);
  }

  auto local_handle() const
  {
    if constexpr (std::is_same_v<Local_block<Block>, Block>)
      return block_;
    else if constexpr (Term<Block>)
      return Block_handle<Local_block<Plain_block>>(local_part(block()));
    else
      return Block_handle<Local_block<Plain_block>>(std::in_place, Local_part(),
                                                    block().impl_stored());
  }

  Patch_block local_patch(index_type number) const
  {
    auto const ownership = ownership_of(impl_term());
    auto const patch = find_patch("local", ownership, own_subblock(ownership), number);
    return local().impl_term().impl_map(box<D>(resized<D>(patch.local), resized<D>(patch.sizes)));
  }

  template <dimension_type E>
  Sub_block<E> mapped(Affine<E, D> const& map) const
  {
    return impl_with_term([&](auto const& term) { return term.impl_map(map); });
  }

  template <Part P>
  Part_block<P> part() const
  {
    return impl_with_term([](auto const& term) { return term.template impl_part<P>(); });
  }

private:
  Handle block_;
};

} // namespace exposed

/// A view whose values a view of type `To` can be given at construction.
template <typename From, dimension_type D, typename To>
concept Copyable_view = View_of_dim<From, D> && Assignable_to<typename From::value_type, To>;

namespace exposed
{

/// The base of Vector, Matrix and Tensor (`Self`). It derives from the read-only twin, so that
/// they match `const_Vector<T, Block>` parameters by deduction.
template <typename Self, typename Twin>
class Writable_view : public Twin
{
  static constexpr dimension_type D = Twin::dim;
  using T = typename Twin::value_type;

protected:
  template <dimension_type E>
  using Subview = View_for<E, T, typename Twin::template Sub_block<E>>;

public:
  using subview_type = Subview<D>;
  using realview_type = View_for<D, Real_of<T>, typename Twin::template Part_block<Part::real>>;
  using imagview_type = View_for<D, Real_of<T>, typename Twin::template Part_block<Part::imag>>;
  using local_type = View_for<D, T, Local_block<typename Twin::block_type>>;
  using local_patch_type = View_for<D, T, typename Twin::Patch_block>;

  Writable_view(From_handle tag, typename Twin::Handle handle) : Twin(tag, std::move(handle)) {}
  Writable_view(typename Twin::block_type& block) : Twin(block) {}
  Writable_view(Writable_view const&) = default;
  ~Writable_view() = default;

  /// Assignment copies values. It never rebinds or resizes.
  VSIP_IMPL_FLAT Writable_view& operator=(Writable_view const& source)
  {
    take(source.impl_term());
    return *this;
  }

  template <typename Source>
    requires View<Source> || Number<Source> || Assignable_to<Source, T>
  VSIP_IMPL_FLAT Self& operator=(Source const& source)
  {
    if constexpr (View<Source>)
      take(source.impl_term());
    else if constexpr (Number<Source>)
      take(Constant<Source>{source});
    else
      take(Constant<T>{convert<T>(source)});
    return static_cast<Self&>(*this);
  }

  Self& operator+=(auto const& operand) { return update<fn::add>(operand); }
  Self& operator-=(auto const& operand) { return update<fn::sub>(operand); }
  Self& operator*=(auto const& operand) { return update<fn::mul>(operand); }
  Self& operator/=(auto const& operand) { return update<fn::div>(operand); }
  Self& operator&=(auto const& operand) { return update<fn::band>(operand); }
  Self& operator|=(auto const& operand) { return update<fn::bor>(operand); }
  Self& operator^=(auto const& operand) { return update<fn::bxor>(operand); }

  using Twin::operator();
  using Twin::imag;
  using Twin::real;

  template <typename... Indices>
    requires Coordinates<D, Indices...>
  decltype(auto) operator()(Indices... indices)
  {
    return this->template reference<T>(this->point(indices...));
  }

  subview_type operator()(Domain<D> const& domain)
  {
    return view_of(this->mapped(subset<D>(this->impl_sizes(), domain)));
  }

  template <typename... Subscripts>
    requires Slice<D, Subscripts...>
  auto operator()(Subscripts... subscripts)
  {
    return view_of(this->mapped(slice(this->impl_sizes(), subscripts...)));
  }

  realview_type real()
    requires Complex<T>
  {
    return view_of(this->template part<Part::real>());
  }
  imagview_type imag()
    requires Complex<T>
  {
    return view_of(this->template part<Part::imag>());
  }

  local_type local() const { return {From_handle(), this->local_handle()}; }
  local_patch_type local(index_type patch) const { return view_of(this->local_patch(patch)); }

protected:
  void put_at(Point<D> const& at, T const& value) const
  {
    if constexpr (Dense_block<typename Twin::block_type>)
      this->block().template impl_put<D>(at, value);
    else if constexpr (Term<typename Twin::block_type>)
      this->block().impl_put(at, value);
    else
      this->foreign_element(at).put(value);
  }

private:
  void take(auto const& source) const
  {
    this->impl_with_term([&](auto const& target) { assign(target, source); });
  }

  template <typename Function>
  VSIP_IMPL_FLAT Self& update(auto const& operand)
  {
    take(apply_to_terms<Function>(this->impl_term(), term_of(operand)));
    return static_cast<Self&>(*this);
  }
};

} // namespace exposed

} // namespace vsip::impl
