// Assignment of one term to another: in the inline loop, or as a task for the runtime.
#pragma once

#include <vsip/impl/expression.hpp>
#include <vsip/impl/parallel/statements.hpp>
#include <vsip/impl/runtime.hpp>
#include <vsip/impl/strided.hpp>

namespace vsip::impl
{

template <Term Source>
bool host_may_read(Source const& source)
{
  return source.impl_all_leaves(
      [](auto const& leaf) { return leaf.impl_storage().host_may_read(); });
}

template <Term Source>
void acquire_leaves(Source const& source)
{
  source.impl_all_leaves([]<typename Leaf>(Leaf const& leaf) {
    if constexpr (Stored<Leaf>)
      if (!leaf.impl_storage().host_may_read())
        acquire_for_reading(leaf.impl_region(), sizeof(typename Leaf::value_type));
    return true;
  });
}

/// Whether writing an element of `target` might change another element of `leaf`. A quick test:
/// the runtime has a finer one.
template <Term Target, Term Leaf>
bool may_clobber(Target const& target, Leaf const& leaf)
{
  if constexpr (Stored<Target> != Stored<Leaf>)
    return false;
  else if constexpr (!Stored<Target>)
    return target.impl_identity() == leaf.impl_identity();
  else if (&target.impl_storage() != &leaf.impl_storage()) [[likely]]
    return false;
  else if constexpr (std::is_same_v<Target, Leaf>)
  {
    for (auto const stride : leaf.impl_layout().stride)
      if (stride == 0)
        return true;
    return target.impl_layout() != leaf.impl_layout();
  }
  else
    return true;
}

/// Whether each element of `target` can be written as soon as it is computed.
template <Term Target, Term Source>
bool may_write_directly(Target const& target, Source const& source)
{
  return source.impl_all_leaves([&](auto const& leaf) { return !may_clobber(target, leaf); });
}

/// The inline loop.
template <Term Target, Term Source>
void copy_elements(Target const& target, Source const& source)
{
  for_each_point(target.impl_sizes(),
                 [&](auto const& at) { target.impl_poke(at, source.impl_peek(at)); });
}

/// Runs at once, on the calling thread, whatever the size and the backend.
template <Term Target, Term Source>
[[gnu::noinline]] void assign_on_host(Target const& target, Source const& source)
{
  common_sizes("assignment", target, source);
  auto const write = [&](auto const& values) {
    if constexpr (Stored<Target>)
    {
      // A functor may run statements of its own on other parts of the block.
      Host_pin const pin(target.impl_region(), sizeof(typename Target::value_type));
      copy_elements(target, values);
    }
    else
      copy_elements(target, values);
  };

  acquire_leaves(source);
  if (may_write_directly(target, source))
    return write(source);

  Strided<Target::dim, typename Target::value_type> const temporary(target.impl_sizes());
  acquire_for_writing(temporary.impl_storage());
  copy_elements(temporary, source);
  write(temporary);
}

/// A distributed target has no elements to loop over.
template <Term Target, Term Source>
  requires Target::impl_distributed || Source::impl_distributed
void assign_on_host(Target const& target, Source const& source)
{
  if constexpr (Target::impl_distributed)
    assign(target, source);
  else
    assign_on_host(target, gathered(source));
}

/// Whether every block that the native term reads is row-major, with no gaps.
template <Term Source, std::size_t D>
bool is_packed(Source const& source, std::array<length_type, D> const& sizes)
{
  return source.impl_all_leaves([&](auto const& leaf) {
    return same(leaf.impl_layout().stride, Linear<D>::packed(sizes).stride);
  });
}

/// The inline loop for packed terms, in a form that is vectorised at -O2.
template <Term Target, Term Source>
void copy_packed(Target const& target, Source const& source, length_type count)
{
  using T = typename Target::value_type;
  constexpr length_type width = 16 / sizeof(T);
  auto* const to = target.impl_first();
  index_type i = 0;
  if constexpr (width > 1 && width <= 4)
    for (; i + width <= count; i += width)
    {
      T values[width];
#pragma GCC unroll 4
      for (index_type k = 0; k != width; ++k)
        values[k] = source.impl_peek(Nth{i + k});
#pragma GCC unroll 4
      for (index_type k = 0; k != width; ++k)
        store_parts(to + i + k, values[k]);
    }
  for (; i != count; ++i)
    to[i] = source.impl_peek(Nth{i});
}

template <Term Source>
bool has_only_small_blocks(Source const& source)
{
  return source.impl_all_leaves(
      [](auto const& leaf) { return leaf.impl_storage().bytes() < large_block_bytes; });
}

template <Term Target, Term Source>
void assign_native(Target const& target, Source const& values)
{
  auto const sizes = common_sizes("assignment", target, values);
  auto const count = count_of(sizes);
  bool suits_inline_loop = false;
  if (count < inline_limit && target.impl_storage().host_may_write() && host_may_read(values) &&
      may_write_directly(target, values)) [[likely]]
  {
    suits_inline_loop = !is_packed(target, sizes) || !is_packed(values, sizes);
    if (!suits_inline_loop && count < packed_inline_limit) [[likely]]
      return copy_packed(target, values, count);
  }
  bool const is_slight =
      suits_inline_loop && (count < packed_inline_limit ||
                            (has_only_small_blocks(target) && has_only_small_blocks(values)));
  if (is_slight ||
      !submit_assignment(target.impl_operand(), Described(values, sizes), suits_inline_loop))
    copy_elements(target, values);
}

/// As if all of `source` were computed before any of `target` is written.
template <Term Target, Term Source>
VSIP_IMPL_FLAT void assign(Target const& target, Source const& source)
{
  using T = typename Target::value_type;
  constexpr bool converts = Assignable_to<typename Source::value_type, T>;
  static_assert(
      converts,
      "the values cannot be assigned to this view; of complex ones, take real() or mag()");
  static_assert(same_dim<Target, Source>,
                "both sides of an assignment must be Vectors, both Matrices or both Tensors");
  if constexpr (!converts || !same_dim<Target, Source>)
    return;
  else if constexpr (!std::is_same_v<T, typename Source::value_type>)
    assign(target, cast_term<T>(source));
  else if constexpr (Target::impl_distributed || Source::impl_distributed)
    is_alone ? assign(undivided(target), undivided(source)) : assign_distributed(target, source);
  else if constexpr (Target::impl_native && Source::impl_native)
    assign_native(target, source);
  else
  {
    trace_host_loop("assignment", shape_of(target.impl_sizes()),
                    has_opaque_type<Target> || has_opaque_type<Source>);
    assign_on_host(target, source);
  }
}

/// The term's values, in new storage.
template <Term Source>
auto evaluate(Source const& source)
{
  Strided<Source::dim, typename Source::value_type> result(source.impl_sizes());
  assign(result, source);
  return result;
}

/// Likewise, but those of a distributed term stay divided among its processors.
template <Term Source>
auto snapshot_of(Source const& source)
{
  if constexpr (Source::impl_distributed)
  {
    using T = typename Source::value_type;
    using Result = Distributed<Source::dim, T>;
    auto const model = ownership_of(source);
    auto result = is_alone ? Result(*model.partition, Strided<Source::dim, T>(source.impl_sizes()))
                           : Result(frame_like(model, model.sizes(), 0));
    assign(result, source);
    return result;
  }
  else
    return evaluate(source);
}

/// The term as an input that the runtime can compute: a reference to itself, if it is one.
template <Term Source>
decltype(auto) native_input(Source const& source)
{
  if constexpr (Source::impl_native)
    return source;
  else if constexpr (Source::impl_distributed)
  {
    auto whole = native_input(gathered(source));
    return whole;
  }
  else
    return evaluate(source);
}

/// The term's values in storage: its own, if it has any.
template <Term Source>
auto stored_input(Source const& source)
{
  if constexpr (Stored<Source>)
    return source;
  else if constexpr (Source::impl_distributed)
    return stored_input(gathered(source));
  else
    return evaluate(source);
}

/// Has `operation` write a stored term, which is `target` itself if its values are all here.
template <Term Target>
void write_through_storage(Target const& target, auto const& operation)
{
  if constexpr (Stored<Target>)
    operation(target);
  else
  {
    if constexpr (Target::impl_distributed)
      if (is_alone)
        return static_cast<void>(operation(target.impl_undivided()));
    Strided<Target::dim, typename Target::value_type> const temporary(target.impl_sizes());
    operation(temporary);
    assign(target, temporary);
  }
}

} // namespace vsip::impl
