// [block.dense]: the block that stores its values with no gaps, in its own memory or the user's.
#pragma once

#include <vsip/domain.hpp>
#include <vsip/impl/local_map.hpp>
#include <vsip/impl/parallel/distributed.hpp>
#include <vsip/impl/strided.hpp>
#include <vsip/impl/user_memory.hpp>
#include <vsip/layout.hpp>
#include <vsip/support.hpp>

#include <utility>

namespace vsip
{
namespace impl
{

struct Local_part
{};

/// The sizes of what this processor stores of a block, if they are not the block's own.
template <dimension_type D, typename Map>
struct Stored_sizes
{
  Stored_sizes() = default;
  Stored_sizes(Sizes<D> const&, Map const&) {}
  Sizes<D> of(Sizes<D> const& block) const { return block; }
};

template <dimension_type D, Distributing Map>
struct Stored_sizes<D, Map>
{
  Stored_sizes() = default;
  Stored_sizes(Sizes<D> const& block, Map const& map)
    : part(is_alone ? block : own_sizes<D>(Ownership::of_block(&map.impl_partition(), block)))
  {}
  Sizes<D> of(Sizes<D> const&) const { return part; }

  Sizes<D> part{};
};

} // namespace impl

/// A block that holds its values with no gaps, in its own memory or in the user's.
template <dimension_type D = 1, typename T = VSIP_DEFAULT_VALUE_TYPE, typename Order = row3_type,
          typename Map = Local_map>
class Dense
{
  using Memory = impl::User_memory<T>;
  using Real = impl::Real_of<T>;
  using Split = std::pair<Real*, Real*>;
  static constexpr bool is_complex = impl::Complex<T>;
  static constexpr bool is_distributed = impl::Distributing<Map>;

public:
  static constexpr dimension_type dim = D;
  static constexpr storage_format_type storage_format = array;

  using value_type = T;
  using reference_type = std::conditional_t<is_distributed, impl::Distributed_reference<D, T>, T&>;
  using const_reference_type = std::conditional_t<is_distributed, T, T const&>;
  using order_type = Order;
  using map_type = Map;

  Dense(Domain<D> const& domain, Map const& map = Map())
    : sizes_(impl::sizes_of(domain)), stored_(sizes_, map),
      storage_(impl::create_storage(impl::shape_of(stored_.of(sizes_)), sizeof(T))), map_(map)
  {}

  Dense(Domain<D> const& domain, T const& value, Map const& map = Map()) : Dense(domain, map)
  {
    impl::fill_new_storage(*storage_, value);
  }

  Dense(Domain<D> const& domain, T* values, Map const& map = Map())
    : Dense(Memory::whole(values), domain, map)
  {}

  Dense(Domain<D> const& domain, Real* interleaved, Map const& map = Map())
    requires is_complex
    : Dense(Memory::interleaved(interleaved), domain, map)
  {}

  Dense(Domain<D> const& domain, Real* real, Real* imag, Map const& map = Map())
    requires is_complex
    : Dense(Memory::split(real, imag), domain, map)
  {}

  Dense(Domain<D> const& domain, Split parts, Map const& map = Map())
    requires is_complex
    : Dense(Memory::split(parts.first, parts.second), domain, map)
  {}

  /// See <clvsip/opencl.hpp>.
  Dense(Domain<D> const& domain, std::same_as<impl::User_buffer> auto buffer,
        Map const& map = Map())
    : Dense(Memory::on_device(buffer), domain, map)
  {}

  /// This processor's part of a distributed block.
  Dense(impl::Local_part, impl::Strided<D, T> const& part)
    : sizes_(part.impl_sizes()), storage_(part.impl_storage())
  {}

  Dense(Dense const&) = delete;
  Dense& operator=(Dense const&) = delete;

  ~Dense()
  {
    if (user_storage() != no_user_format)
      impl::unbind_storage(storage_);
  }

  // [block.dense.userdata]

  user_storage_type user_storage() const { return user_.format; }
  bool admitted() const { return !(storage_->state() & impl::Storage::released); }

  /// Gives the user's memory to the library. Without `update`, its values are not needed.
  void admit(bool update = true)
  {
    if (!admitted())
      user_.admit(*storage_, update);
  }

  /// Gives the memory back to the user. With `update`, it then holds the block's values.
  void release(bool update = true)
  {
    if (user_storage() != no_user_format && admitted())
      user_.release(*storage_, update);
  }

  void release(bool update, T*& values) { release(update), find(values); }
  void release(bool update, Real*& interleaved)
    requires is_complex
  {
    release(update), find(interleaved);
  }
  void release(bool update, Real*& real, Real*& imag)
    requires is_complex
  {
    release(update), find(real, imag);
  }
  void release(bool update, Split& parts)
    requires is_complex
  {
    release(update), find(parts);
  }
  void release(Split& parts)
    requires is_complex
  {
    release(true, parts);
  }

  /// Gives the user's memory, or null while the block is admitted.
  void find(T*& values) const { values = reinterpret_cast<T*>(found().first); }
  void find(Real*& interleaved) const
    requires is_complex
  {
    interleaved = found().first;
  }
  void find(Real*& real, Real*& imag) const
    requires is_complex
  {
    real = found().first;
    imag = found().second;
  }
  void find(Split& parts) const
    requires is_complex
  {
    find(parts.first, parts.second);
  }

  /// Points a released block at other memory.
  void rebind(T* values) { bind(Memory::whole(values), sizes_); }
  void rebind(Real* interleaved)
    requires is_complex
  {
    bind(Memory::interleaved(interleaved), sizes_);
  }
  void rebind(Real* real, Real* imag)
    requires is_complex
  {
    bind(Memory::split(real, imag), sizes_);
  }
  void rebind(Split parts)
    requires is_complex
  {
    rebind(parts.first, parts.second);
  }
  void rebind(std::same_as<impl::User_buffer> auto buffer)
  {
    bind(Memory::on_device(buffer), sizes_);
  }

  void rebind(T* values, Domain<D> const& domain)
  {
    bind(Memory::whole(values), impl::sizes_of(domain));
  }
  void rebind(Real* interleaved, Domain<D> const& domain)
    requires is_complex
  {
    bind(Memory::interleaved(interleaved), impl::sizes_of(domain));
  }
  void rebind(Real* real, Real* imag, Domain<D> const& domain)
    requires is_complex
  {
    bind(Memory::split(real, imag), impl::sizes_of(domain));
  }
  void rebind(Split parts, Domain<D> const& domain)
    requires is_complex
  {
    rebind(parts.first, parts.second, domain);
  }
  void rebind(std::same_as<impl::User_buffer> auto buffer, Domain<D> const& domain)
  {
    bind(Memory::on_device(buffer), impl::sizes_of(domain));
  }

  // [block.dense.valaccess]. One index counts through the values in their storage order.

  T get(index_type i) const { return impl_get<1>({i}); }
  T get(index_type i, index_type j) const
    requires(D == 2)
  {
    return impl_get<2>({i, j});
  }
  T get(index_type i, index_type j, index_type k) const
    requires(D == 3)
  {
    return impl_get<3>({i, j, k});
  }

  void put(index_type i, T const& value) { impl_put<1>({i}, value); }
  void put(index_type i, index_type j, T const& value)
    requires(D == 2)
  {
    impl_put<2>({i, j}, value);
  }
  void put(index_type i, index_type j, index_type k, T const& value)
    requires(D == 3)
  {
    impl_put<3>({i, j, k}, value);
  }

  // [block.dense.accessors]

  length_type size() const { return impl::count_of(sizes_); }
  length_type size(dimension_type rank, dimension_type d) const
  {
    return rank == 1 ? size() : sizes_[d];
  }

  void increment_count() const { users_.add(); }
  void decrement_count() const
  {
    if (users_.remove())
      destroy();
  }

  Map const& map() const { return map_; }

  /// What this processor stores.
  impl::Strided<D, T> impl_stored() const
  {
    auto const sizes = stored_.of(sizes_);
    return {storage_, sizes, impl::Linear<D>::template packed<Order>(sizes)};
  }

  // For views, which see the block with `Rank` indices: D, or 1.

  template <dimension_type Rank>
  impl::Strided<Rank, T> impl_term() const
    requires(!is_distributed)
  {
    return {storage_, sizes<Rank>(), layout<Rank>()};
  }

  template <dimension_type Rank>
  impl::Distributed<D, T> impl_term() const
    requires(is_distributed && Rank == D)
  {
    return {map_.impl_partition(),
            {storage_, sizes_, layout<D>()},
            impl::is_alone ? nullptr : holding()};
  }

  template <dimension_type Rank>
  impl::Borrowed<impl::Strided<Rank, T>> impl_borrow() const
    requires(!is_distributed)
  {
    return {*storage_, sizes<Rank>(), layout<Rank>()};
  }

  template <dimension_type Rank>
  T impl_get(impl::Point<Rank> const& at) const
  {
    if constexpr (is_distributed)
      if (!impl::is_alone)
        return impl_term<D>().impl_get(point_of<Rank>(at));
    return impl::get_element<T>(*storage_, layout<Rank>()(at));
  }

  template <dimension_type Rank>
  void impl_put(impl::Point<Rank> const& at, T const& value)
  {
    if constexpr (is_distributed)
      if (!impl::is_alone)
        return impl_term<D>().impl_put(point_of<Rank>(at), value);
    impl::put_element(*storage_, layout<Rank>()(at), value);
  }

  template <typename Qualified, dimension_type Rank>
  decltype(auto) impl_reference(impl::Point<Rank> const& at) const
  {
    if constexpr (is_distributed)
      return impl_term<D>().template impl_reference<Qualified>(point_of<Rank>(at));
    else
      return impl::element_reference<Qualified>(*storage_, layout<Rank>()(at));
  }

private:
  Dense(Memory const& memory, Domain<D> const& domain, Map const& map)
    : storage_(impl::create_user_storage()), map_(map)
  {
    bind(memory, impl::sizes_of(domain));
  }

  void bind(Memory const& memory, impl::Sizes<D> const& sizes)
  {
    impl::Stored_sizes<D, Map> const stored(sizes, map_);
    auto const shape = impl::shape_of(stored.of(sizes));
    // Old subviews would reach other elements, or none. They keep the old storage, released for
    // good.
    bool const keeps_elements =
        sizes == sizes_ || (D == 1 && !is_distributed && sizes[0] > sizes_[0]);
    if (!keeps_elements && !admitted() && !storage_.is_sole_owner())
    {
      auto fresh = impl::create_user_storage();
      memory.bind(*fresh, shape); // first, because it may refuse
      storage_ = std::move(fresh);
    }
    else
      memory.bind(*storage_, shape);
    user_ = memory;
    sizes_ = sizes;
    stored_ = stored;
  }

  /// The user's memory is theirs to find only while the block is released.
  Memory found() const { return admitted() ? Memory() : user_; }

  template <dimension_type Rank>
  impl::Sizes<Rank> sizes() const
  {
    if constexpr (Rank == D)
      return sizes_;
    else
      return {size()};
  }

  template <dimension_type Rank>
  impl::Linear<Rank> layout() const
  {
    return impl::Linear<Rank>::template packed<Order>(sizes<Rank>());
  }

  [[gnu::noinline]] impl::Shared_holding holding() const
    requires is_distributed
  {
    return impl::share_holding({impl::Ownership::of_block(&map_.impl_partition(), sizes_), storage_,
                                impl::resized<impl::max_rank>(impl_stored().impl_layout()),
                                sizeof(T)});
  }

  template <dimension_type Rank>
  impl::Point<D> point_of(impl::Point<Rank> const& at) const
  {
    if constexpr (Rank == D)
      return at;
    else
    {
      auto const strides = layout<D>().stride;
      impl::Point<D> point;
      for (dimension_type d = 0; d != D; ++d)
        point[d] = at[0] / static_cast<index_type>(strides[d]) % sizes_[d];
      return point;
    }
  }

  // Unseen by the compiler, or it warns that a block on the user's stack might be deleted.
  void destroy() const
  {
    impl::call_out_of_line([](void const* self) { delete static_cast<Dense const*>(self); }, this);
  }

  impl::Sizes<D> sizes_{};
  [[no_unique_address]] impl::Stored_sizes<D, Map> stored_;
  impl::Storage_ref storage_;
  Memory user_;
  mutable impl::Use_count users_;
  [[no_unique_address]] Map map_;
};

template <dimension_type D, typename T, typename Order, typename Map>
struct get_block_layout<Dense<D, T, Order, Map>> : impl::Has_layout<Layout<D, Order, dense>>
{};

} // namespace vsip
