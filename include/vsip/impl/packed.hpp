// The way to and from the operations that run on the host in double precision.
#pragma once

#include <vsip/impl/assign.hpp>
#include <vsip/impl/view_fwd.hpp>

#include <span>

namespace vsip::impl
{

template <typename T>
using Wide = Like<T, double>;

/// Row-major values with no gaps, in a storage of their own that stays on the host.
template <dimension_type D, typename W>
class Packed
{
public:
  explicit Packed(Sizes<D> const& sizes) : term_(sizes)
  {
    acquire_for_writing(term_.impl_storage());
  }

  Sizes<D> const& sizes() const { return term_.impl_sizes(); }
  Strided<D, W> const& term() const { return term_; }
  std::span<W> values() const
  {
    return {element_address<W>(term_.impl_storage(), 0), term_.size()};
  }

private:
  Strided<D, W> term_;
};

template <typename W, View Source>
auto pack_as(Source const& source)
{
  static_assert(Assignable_to<typename Source::value_type, W>,
                "these values are complex, but real ones are needed here");
  Packed<Source::dim, W> packed(source.impl_sizes());
  assign_on_host(packed.term(), cast_term<W>(source.impl_term()));
  return packed;
}

template <View Source>
auto pack(Source const& source)
{
  return pack_as<Wide<typename Source::value_type>>(source);
}

/// Throws in the name of `call` unless the sizes agree.
template <dimension_type D, typename W, View_of_dim<D> Output>
void unpack(char const* call, Packed<D, W> const& packed, Output const& output)
{
  if (output.impl_sizes() != packed.sizes())
    reject(call, "the output has size " + to_string(shape_of(output.impl_sizes())) +
                     ", but the result has size " + to_string(shape_of(packed.sizes())) + ".");
  assign_on_host(output.impl_term(), cast_term<typename Output::value_type>(packed.term()));
}

} // namespace vsip::impl
