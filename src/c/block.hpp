// A C block: a Dense block, or the real or imaginary parts of a complex one.
#pragma once

#include "c/handle.hpp"

#include <vsip/dense.hpp>

namespace vsip::impl::c
{

/// The types `Block`, `Vector` and any `Matrix` that <vsip.h> has for values of type T.
template <typename T>
struct Objects;

/// A C boolean is an int, and any but 0 is true.
template <typename T>
using Stored_as = std::conditional_t<std::is_same_v<T, bool>, vsip_scalar_bl, T>;

template <typename T>
class Block
{
  using Element = Stored_as<T>;
  using Real = Real_of<Element>;

public:
  /// What the user's arrays are of.
  using Word = std::conditional_t<std::is_same_v<T, Index<2>>, vsip_scalar_vi, Real>;
  /// The second is null unless the data is split.
  using Pointers = std::pair<Word*, Word*>;
  using Count = std::atomic<std::size_t>;

  explicit Block(length_type length) : dense_(std::in_place, checked(length)) { derive_parts(); }

  Block(length_type length, Pointers data)
    : dense_(std::in_place, checked(length), static_cast<Real*>(nullptr))
  {
    bind(data);
    derive_parts();
  }

  /// A derived block. Its views count as those of the complex one.
  Block(Strided<1, Element> part, Count* views) : values_(std::move(part)), views_(views) {}

  Strided<1, Element> const& values() const { return values_; }
  Count& views() const { return *views_; }

  auto* part(Part which) { return &parts_[which == Part::imag]; }

  /// False if the block is derived, or has no memory.
  bool admit(bool update)
  {
    if (!dense_ || (!dense_->admitted() && !find().first))
      return false;
    dense_->admit(update);
    return true;
  }

  // These give nulls unless the block is the user's, and released.

  Pointers release(bool update)
  {
    if (dense_)
      dense_->release(update);
    return find();
  }

  Pointers find() const
  {
    std::pair<Real*, Real*> data{};
    if constexpr (Complex<T>)
      dense_->find(data);
    else if (dense_)
      dense_->find(data.first);
    return {reinterpret_cast<Word*>(data.first), reinterpret_cast<Word*>(data.second)};
  }

  /// Returns the previous data.
  Pointers rebind(Pointers data)
  {
    auto const previous = find();
    if (dense_ && !dense_->admitted())
      bind(data);
    return previous;
  }

  void require_destroyable() const
  {
    if (!dense_)
      misuse("the block is derived from a complex one, and ends with that.");
    if (*views_ != 0)
      misuse("the block still has " + std::to_string(*views_) + " view(s). Destroy them first.");
  }

private:
  static Domain<1> checked(length_type length)
  {
    if (length == 0)
      misuse("a block needs at least one element.");
    return length;
  }

  void bind(Pointers data)
  {
    if (data.second && !data.first)
      misuse("the data has imaginary parts, but no real ones.");
    if constexpr (Complex<T>)
      if (data.second)
        return dense_->rebind(data);
    dense_->rebind(reinterpret_cast<Real*>(data.first));
  }

  void derive_parts()
  {
    if constexpr (Complex<T>)
    {
      part(Part::real)->state.emplace(values_.template impl_part<Part::real>(), views_);
      part(Part::imag)->state.emplace(values_.template impl_part<Part::imag>(), views_);
    }
  }

  // It ends last, or it would keep its values for the others.
  std::optional<Dense<1, Element>> dense_;
  Strided<1, Element> values_ = dense_->impl_stored();
  Count own_views_ = 0;
  Count* views_ = &own_views_;
  std::conditional_t<Complex<T>, std::array<typename Objects<Real_of<T>>::Block, 2>, std::tuple<>>
      parts_;
};

template <typename T>
using Handle_of_block = Handle<Kind::block, Block<T>>;

template <typename Object>
void destroy_block(Object* block)
{
  if (block)
    state_of(block).require_destroyable();
  destroy(block);
}

} // namespace vsip::impl::c
