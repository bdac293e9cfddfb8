// The term for values in a storage: any subview of a Dense block, and any by-value result.
#pragma once

#include <vsip/impl/runtime.hpp>
#include <vsip/impl/term.hpp>
#include <vsip/layout.hpp>

namespace vsip::impl
{

template <typename T>
T* element_address(Storage const& storage, stride_type offset)
{
  return reinterpret_cast<T*>(storage.host()) + offset;
}

/// The element, ready on the host for that use.
template <Host_use Use, typename T>
T* opened_element(Storage& storage, stride_type offset)
{
  auto* host = storage.host_for(Use);
  if (!host) [[unlikely]]
  {
    host = open_element(storage, Use, offset, sizeof(T));
    // The call must stay even if its result goes unused: a program may `get` only to wait.
    asm volatile("" : : "r"(host));
  }
  return reinterpret_cast<T*>(host) + offset;
}

template <typename T>
T get_element(Storage& storage, stride_type offset)
{
  return load_parts(opened_element<Host_use::get, T const>(storage, offset));
}

template <typename T>
void put_element(Storage& storage, stride_type offset, T const& value)
{
  store_parts(opened_element<Host_use::put, T>(storage, offset), value);
}

template <typename T>
void fill_new_storage(Storage& storage, T const& value)
{
  if constexpr (type_of<T> != Type::opaque)
    set_initial_value(storage, Scalar::of(value));
  else
    for (std::size_t i = 0; i != storage.bytes() / sizeof(T); ++i)
      put_element(storage, static_cast<stride_type>(i), value);
}

/// `T` is const for reading only.
template <typename T>
T& element_reference(Storage& storage, stride_type offset)
{
  constexpr auto use = std::is_const_v<T> ? Host_use::const_reference : Host_use::reference;
  return *opened_element<use, T>(storage, offset);
}

namespace exposed
{

template <dimension_type D, typename T>
class Strided : public Term_block<Strided<D, T>, D, T>
{
  static_assert(
      std::is_trivially_destructible_v<T> && !std::is_polymorphic_v<T>,
      "a view's values are kept as bytes: they can have no destructor or virtual function");

public:
  using reference_type = T&;
  using const_reference_type = T const&;

  static constexpr bool impl_native = type_of<T> != Type::opaque;
  static constexpr std::size_t impl_tokens = 1;
  template <dimension_type E>
  using impl_mapped = Strided<E, T>;
  template <Part>
  using impl_part_type = Strided<D, Real_of<T>>;

  Strided(Storage_ref storage, Sizes<D> const& sizes, Linear<D> const& layout)
    : storage_(std::move(storage)), sizes_(sizes), layout_(layout)
  {}

  /// New row-major values, unspecified until an operation writes them.
  explicit Strided(Sizes<D> const& sizes)
    : Strided(create_temporary_storage(shape_of(sizes), sizeof(T)), sizes, Linear<D>::packed(sizes))
  {}

  // [block.alloc]: generic code makes new views with the block type of a by-value result.

  Strided(std::same_as<Domain<D>> auto const& domain, Local_map const&) : Strided(sizes_of(domain))
  {}
  Strided(std::same_as<Domain<D>> auto const& domain, T const& value, Local_map const& map)
    : Strided(domain, map)
  {
    fill_new_storage(*storage_, value);
  }

  Sizes<D> const& impl_sizes() const { return sizes_; }
  Linear<D> const& impl_layout() const { return layout_; }
  Storage& impl_storage() const { return *storage_; }
  Operand impl_operand() const { return layout_.operand(storage_.get(), type_of<T>); }
  Region impl_region() const { return {impl_operand(), shape_of(sizes_)}; }

  Token* impl_describe(Token* out) const
  {
    return describe_load(out, storage_.get(), type_of<T>, layout_);
  }

  bool impl_all_leaves(auto const& holds) const { return holds(*this); }

  T impl_get(Point<D> const& at) const { return get_element<T>(*storage_, layout_(at)); }
  T impl_peek(Point<D> const& at) const { return *element_address<T>(*storage_, layout_(at)); }
  T impl_peek(Nth at) const { return load_parts(impl_first() + at.number); }
  T* impl_first() const { return element_address<T>(*storage_, layout_.offset); }

  void impl_put(Point<D> const& at, T const& value) const
  {
    put_element(*storage_, layout_(at), value);
  }

  void impl_poke(Point<D> const& at, T const& value) const
  {
    *element_address<T>(*storage_, layout_(at)) = value;
  }

  template <typename Qualified>
  Qualified& impl_reference(Point<D> const& at) const
  {
    return element_reference<Qualified>(*storage_, layout_(at));
  }

  template <dimension_type E>
  Strided<E, T> impl_map(Affine<E, D> const& map) const
  {
    return {storage_, map.sizes, layout_.after(map)};
  }

  template <Part P>
  impl_part_type<P> impl_part() const
  {
    Linear<D> parts{2 * layout_.offset + (P == Part::imag)};
    for (dimension_type d = 0; d != D; ++d)
      parts.stride[d] = 2 * layout_.stride[d];
    return {storage_, sizes_, parts};
  }

private:
  Storage_ref storage_;
  Sizes<D> sizes_;
  Linear<D> layout_;
};

} // namespace exposed

/// A Strided that holds no count on its storage, for a statement that its block outlasts.
template <typename Block>
union Borrowed {
  Borrowed(Storage& storage, auto const& sizes, auto const& layout)
    : term(Storage_ref(&storage, Storage_ref::Adopt()), sizes, layout)
  {}
  ~Borrowed() {} // leaves `term` undestroyed

  Block term;
};

template <typename T>
concept Stored = requires(T const& term) { term.impl_storage(); };

} // namespace vsip::impl

/// A subview's order and packing are known only at run time.
template <vsip::dimension_type D, typename T>
struct vsip::get_block_layout<vsip::impl::Strided<D, T>>
  : impl::Has_layout<Layout<D, any_order_type, any_packing>>
{};
