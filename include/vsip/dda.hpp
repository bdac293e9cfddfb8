// [dda]: a block's values through raw pointers.
#pragma once

#include <vsip/impl/assign.hpp>
#include <vsip/impl/dda/access.hpp>
#include <vsip/layout.hpp>

#include <variant>

namespace vsip
{

/// True of local Dense blocks, their subviews and by-value results. Data copies the values of
/// others.
template <typename Block>
struct supports_dda
{
  static constexpr bool value = impl::Local_dense_block<Block> || impl::Stored<Block>;
};

namespace dda
{

using sync_policy = unsigned;
inline constexpr sync_policy in = 0x01;
inline constexpr sync_policy out = 0x02;
inline constexpr sync_policy inout = in | out;
inline constexpr sync_policy copy = 0x04;

/// The length of the array that Data::ptr_type points to, or of each of the two. It is 0 if access
/// is direct.
template <impl::Layout_type L, typename Block>
length_type required_buffer_size(Block const& block, bool forced_copy = false)
{
  using Access = impl::Block_access<Block, L>;
  auto const values = Access::values_of(block);
  if (!forced_copy && Access::direct(values))
    return 0;
  return Access::copied(values).extent *
         (Access::Actual::storage_format == interleaved_complex ? 2 : 1);
}

template <typename Block>
length_type required_buffer_size(Block const& block, bool forced_copy = false)
{
  return dda::required_buffer_size<typename get_block_layout<Block>::type>(block, forced_copy);
}

/// 0 if access is direct, and 1 if it takes a copy.
template <impl::Layout_type L, typename Block>
int cost(Block const& block)
{
  using Access = impl::Block_access<Block, L>;
  return Access::direct(Access::values_of(block)) ? 0 : 1;
}

template <typename Block>
int cost(Block const& block)
{
  return dda::cost<typename get_block_layout<Block>::type>(block);
}

/// Points into the block's host memory if that meets the layout, and else to a copy. It keeps the
/// values alive, so the block may be that of a temporary subview.
template <typename Block, sync_policy Sync, typename L = typename get_block_layout<Block>::type>
class Data
{
  using T = typename Block::value_type;
  using Access = impl::Block_access<std::remove_const_t<Block>, L>;
  using Values = typename Access::Values;
  using Format = typename Access::Format;

  static constexpr bool reads = (Sync & in) != 0;
  static constexpr bool writes = (Sync & out) != 0;
  static constexpr bool forces_copy = (Sync & copy) != 0;
  static_assert(reads || writes, "a sync policy needs dda::in, dda::out or both");
  static_assert(!writes || (!std::is_const_v<Block> && requires { &Values::impl_poke; }),
                "a const block or an expression is read-only; use dda::in");

public:
  using layout_type = typename Access::Actual;
  using ptr_type = typename Format::Pointer;
  using const_ptr_type = typename Format::Const_pointer;

  static constexpr int ct_cost = Access::is_always_direct && !forces_copy ? 0 : 1;

  /// `buffer` holds the copy, if there is one. Its rows are aligned as far as `buffer` itself is.
  Data(std::conditional_t<writes, Block, Block const>& block, ptr_type buffer = ptr_type())
    : values_(Access::values_of(block))
  {
    if constexpr (impl::Stored<Values> && writes)
      pin_.emplace(values_.impl_region(), sizeof(T));
    else if constexpr (impl::Stored<Values>)
      impl::acquire_leaves(values_);

    auto const direct = forces_copy ? std::nullopt : Access::direct(values_);
    geometry_ = direct ? *direct : Access::copied(values_);
    if (direct)
      return;
    copy_ = buffer != ptr_type() ? buffer : memory_.allocate(geometry_.extent);
    if constexpr (reads)
      sync_in();
  }

  Data(Data const&) = delete;
  Data& operator=(Data const&) = delete;

  ~Data()
  {
    // The memory of a block that has been released meanwhile is the user's again.
    if constexpr (writes)
      if (!pin_ || !pin_->is_released())
        write_back();
  }

  void sync_in()
    requires reads
  {
    // An expression is computed where its operands are, and only the result comes over.
    if constexpr (Values::impl_native && !impl::Stored<Values>)
      read(impl::evaluate(values_));
    else if constexpr (Values::impl_distributed)
      read(impl::gathered(values_));
    else
      read(values_);
  }

  void sync_out()
    requires writes
  {
    if constexpr (impl::Stored<Values>)
      impl::acquire_for_writing(values_.impl_region(), sizeof(T));
    write_back();
  }

  ptr_type ptr() { return pointer(); }
  const_ptr_type ptr() const { return pointer(); }

  /// In values, whatever the storage format.
  stride_type stride(dimension_type d) const { return geometry_.stride[checked(d)]; }
  length_type size(dimension_type d) const { return geometry_.size[checked(d)]; }
  length_type size() const { return values_.size(); }
  /// In bytes, gaps included.
  length_type storage_size() const { return geometry_.extent * sizeof(T); }
  int cost() const { return copy_ ? 1 : 0; }

private:
  static dimension_type checked(dimension_type d)
  {
    if (d >= L::dim)
      impl::reject_dimension(d, L::dim);
    return d;
  }

  ptr_type pointer() const
  {
    if constexpr (Access::may_be_direct)
      if (!copy_)
        return reinterpret_cast<ptr_type>(Access::address_of(values_));
    return *copy_;
  }

  /// Calls `visit` with each point of the block, and its offset in the copy.
  void for_each_copied(auto const& visit) const
  {
    auto offset = impl::Linear<Access::rank>::packed(values_.impl_sizes());
    if constexpr (Access::rank == L::dim)
      for (dimension_type d = 0; d != L::dim; ++d)
        offset.stride[d] = geometry_.stride[d];
    impl::for_each_point(values_.impl_sizes(), [&](auto const& at) { visit(at, offset(at)); });
  }

  void read(auto const& source)
  {
    impl::acquire_leaves(source);
    if (copy_)
      for_each_copied(
          [&](auto const& at, stride_type i) { Format::store(*copy_, i, source.impl_peek(at)); });
  }

  void write_back()
  {
    if (copy_)
      for_each_copied(
          [&](auto const& at, stride_type i) { values_.impl_poke(at, Format::load(*copy_, i)); });
  }

  Values values_;
  std::conditional_t<writes, std::optional<impl::Host_pin>, std::monostate> pin_;
  impl::Geometry geometry_;
  impl::Copy_memory<Format> memory_;
  /// None if access is direct.
  std::optional<ptr_type> copy_;
};

} // namespace dda
} // namespace vsip
