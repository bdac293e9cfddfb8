// A C view: an affine map into a block, which the program may change at any time.
#pragma once

#include "c/block.hpp"
#include "c/enumerations.hpp"

#include <vsip/matrix.hpp>

#include <memory>

namespace vsip::impl::c
{

// These throw std::invalid_argument.
[[noreturn]] void reject_extent(Linear<2> const&, Sizes<2> const&, length_type block_length);
[[noreturn]] void reject_released();
/// The runtime knows of no other repeats in an output than those of a stride of 0.
void require_distinct(Linear<2> const&, Sizes<2> const&);

template <dimension_type D>
bool is_within_block(Linear<D> const& layout, Sizes<D> const& sizes, length_type block_length)
{
  // Wide enough for any stride and length that a program can pass, one dimension at a time.
  __int128_t first = static_cast<vsip_offset>(layout.offset);
  auto last = first;
  auto const fits = [&] { return first >= 0 && last < block_length; };
  for (dimension_type d = 0; d != D && fits(); ++d)
    (layout.stride[d] < 0 ? first : last) += __int128_t{layout.stride[d]} * (sizes[d] - 1);
  return fits() || std::ranges::count(sizes, 0) != 0;
}

template <dimension_type D, typename T>
class View_state
{
public:
  using Block_object = typename Objects<T>::Block;
  template <dimension_type E, typename U = T>
  using Object =
      std::conditional_t<E == 1, typename Objects<U>::Vector, typename Objects<U>::Matrix>;

  View_state(Block_object const* bound, Sizes<D> const& lengths, Linear<D> const& offsets)
    : sizes(lengths), layout(offsets), block_(const_cast<Block_object*>(bound))
  {
    require_fit(sizes);
    ++state_of(block_).views();
  }

  ~View_state() { --block_->state->views(); }

  View_state(View_state const&) = delete;
  View_state& operator=(View_state const&) = delete;

  Block_object* block() const { return block_; }

  /// For the time of a call. The term is const, because a move would take a count that it lacks.
  /// Other lengths start from the same element.
  [[gnu::noinline]] Borrowed<Strided<D, Stored_as<T>> const> borrow(Sizes<D> const& lengths) const
  {
    require_fit(lengths);
    auto const& values = block_->state->values();
    if (values.impl_storage().state() & Storage::released) [[unlikely]]
      reject_released();
    return {values.impl_storage(), lengths,
            values.impl_layout().after(Affine<D, 1>{lengths, {layout}})};
  }

  auto borrow() const { return borrow(sizes); }

  auto borrow_output(Sizes<D> const& lengths) const
  {
    if constexpr (D == 2)
      require_distinct(layout, lengths);
    return borrow(lengths);
  }

  auto borrow_output() const { return borrow_output(sizes); }

  auto term() const { return borrow().term; }

  template <dimension_type E>
  Object<E>* subview(Affine<E, D> const& map) const
  {
    if (count_of(map.sizes) == 0)
      misuse("a subview needs at least one element.");
    return create<Object<E>>(block_, map.sizes, layout.after(map));
  }

  Object<D>* clone() const { return create<Object<D>>(block_, sizes, layout); }

  auto* part(Part which) const
  {
    return create<Object<D, Real_of<T>>>(block_->state->part(which), sizes, layout);
  }

  T get(Point<D> const& at) const { return borrow().term.impl_get(checked(at)); }
  void put(Point<D> const& at, T value) const { borrow().term.impl_put(checked(at), value); }

  Sizes<D> sizes;
  Linear<D> layout;

private:
  void require_fit(Sizes<D> const& lengths) const
  {
    if (auto const length = state_of(block_).values().size();
        !is_within_block<D>(layout, lengths, length)) [[unlikely]]
      reject_extent(resized<2>(layout), resized<2>(lengths, 1), length);
  }

  Point<D> checked(Point<D> const& at) const
  {
    for (dimension_type d = 0; d != D; ++d)
      if (at[d] >= sizes[d])
        reject_index("element access", d, at[d], sizes[d]);
    return at;
  }

  Block_object* block_;
};

template <dimension_type D, typename T>
struct Handle_of_view : Handle<Kind::view, View_state<D, T>>
{
  using Value = T;
};

// A C view as an input, or the output, of a C++ statement.

template <typename Object>
auto in(Object const* view)
{
  return const_view_of(cast_term<typename Object::Value>(state_of(view).term()));
}

/// A scalar may stand for a view.
template <typename Scalar>
  requires(!std::is_pointer_v<Scalar>)
auto in(Scalar value)
{
  return from_c(value);
}

/// Any lengths replace the view's own.
auto out(auto const* view, auto const&... lengths)
{
  return view_of(state_of(view).borrow_output(lengths...).term);
}

template <typename Object>
void store(View auto const& values, Object const* view)
{
  if constexpr (std::is_same_v<typename Object::Value, bool>)
    assign(state_of(view).borrow_output().term, cast_term<bool>(values.impl_term()));
  else
    assign(state_of(view).borrow_output().term, values.impl_term());
}

/// A view of all of a new block.
template <typename Object, typename Block_object, dimension_type D>
Object* create_with_block(Sizes<D> const& sizes, Linear<D> const& layout)
{
  length_type count = 1;
  for (auto const size : sizes)
    if (__builtin_mul_overflow(count, size, &count))
      throw std::bad_array_new_length();
  std::unique_ptr<Block_object, int (*)(Block_object*)> block(create<Block_object>(count), destroy);
  auto* const view = create<Object>(block.get(), sizes, layout);
  static_cast<void>(block.release()); // the program has it now
  return view;
}

/// Returns the block.
auto* destroy_view(auto* view)
{
  auto* const block = view ? state_of(view).block() : nullptr;
  destroy(view);
  return block;
}

void destroy_with_block(auto* view) { destroy_block(destroy_view(view)); }

/// Sets one attribute, and returns the view.
template <typename Object>
Object* changed(Object* view, auto const& change)
{
  change(state_of(view));
  return view;
}

} // namespace vsip::impl::c

#define VSIP_IMPL_LIST "c/objects.inc"
#include <vsip/impl/c/each_type.h>

// Definitions by the C++ function of that name.
#define OF_ONE(name, function, A, Result)                                                          \
  void name(A a, Result r) { OR_ABORT(store(vsip::function(in(a)), r)); }
#define OF_TWO(name, function, A, B, Result)                                                       \
  void name(A a, B b, Result r) { OR_ABORT(store(vsip::function(in(a), in(b)), r)); }
