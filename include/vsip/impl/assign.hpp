// Assignment of one term to another: in the inline loop, or as a task for the runtime.
#pragma once

#include <vsip/impl/expression.hpp>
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
        acquire_for_reading(leaf.impl_storage());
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
  else if (&target.impl_storage() != &leaf.impl_storage())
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
void assign_on_host(Target const& target, Source const& source)
{
  auto const write = [&](auto const& values) {
    if constexpr (Stored<Target>)
      if (!target.impl_storage().host_may_write())
        acquire_for_writing(target.impl_storage());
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

template <Term Target, Term Source>
void assign_converted(Target const& target, Source const& values)
{
  auto const sizes = common_sizes("assignment", target, values);
  if constexpr (!Target::impl_native || !Source::impl_native)
    assign_on_host(target, values);
  else if (count_of(sizes) < inline_limit && target.impl_storage().host_may_write() &&
           host_may_read(values) && may_write_directly(target, values))
    copy_elements(target, values);
  else
    submit_assignment(target.impl_operand(), Described(values, shape_of(sizes)));
}

/// As if all of `source` were computed before any of `target` is written.
template <Term Target, Term Source>
void assign(Target const& target, Source source)
{
  using T = typename Target::value_type;
  constexpr bool converts = Assignable_to<typename Source::value_type, T>;
  static_assert(
      converts,
      "the values cannot be assigned to this view; of complex ones, take real() or mag()");
  static_assert(same_dim<Target, Source>,
                "both sides of an assignment must be Vectors, both Matrices or both Tensors");
  if constexpr (converts && same_dim<Target, Source>)
    assign_converted(target, cast_term<T>(std::move(source)));
}

/// The term's values, in new storage.
template <Term Source>
auto evaluate(Source source)
{
  Strided<Source::dim, typename Source::value_type> result(source.impl_sizes());
  assign(result, std::move(source));
  return result;
}

/// The term as an input that the runtime can compute.
template <Term Source>
auto native_input(Source source)
{
  if constexpr (Source::impl_native)
    return source;
  else
    return evaluate(std::move(source));
}

/// The term's values in storage: its own, if it has any.
template <Term Source>
auto stored_input(Source source)
{
  if constexpr (Stored<Source>)
    return source;
  else
    return evaluate(std::move(source));
}

/// Has `operation` write a stored term, which is `target` itself unless the user wrote its block.
template <Term Target>
void write_through_storage(Target const& target, auto const& operation)
{
  if constexpr (Stored<Target>)
    operation(target);
  else
  {
    Strided<Target::dim, typename Target::value_type> const temporary(target.impl_sizes());
    operation(temporary);
    assign(target, temporary);
  }
}

} // namespace vsip::impl
