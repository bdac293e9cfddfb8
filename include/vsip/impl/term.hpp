// Terms: the light, copyable blocks that subviews and expressions are made of.
//
// A term has
//   impl_native          whether the runtime can compute it; if not, it runs in the inline loop
//   impl_distributed     whether it reads a distributed block; if so, it is not native
//   impl_tokens          how many tokens impl_describe writes
//   impl_describe(out)   writes its formula and returns the end (native terms only)
//   impl_get(point)      an element, after whatever transfer that takes
//   impl_peek(point)     an element, when every storage under the term may be read; a native
//                        term whose leaves are packed also takes an Nth
//   impl_all_leaves(f)   whether f holds for every block that the term reads
//   impl_map(affine)     the term seen through an index map; its type is impl_mapped<E>
// and, unless it is a scalar, impl_sizes(). A writable one adds impl_put, impl_poke,
// impl_reference.
#pragma once

#include <vsip/impl/affine.hpp>
#include <vsip/impl/ir/formula.hpp>
#include <vsip/impl/local_map.hpp>

namespace vsip::impl
{

template <typename T>
concept Term = requires { T::impl_native; };

/// An element's number in row-major order.
struct Nth
{
  index_type number;
};

/// Which part of a block's values a term stands for.
enum class Part : std::uint8_t { all, real, imag };

namespace exposed
{

/// Makes a term a block in the sense of [block.req]. Views hold terms by value, so the counts do
/// nothing.
template <typename Self, dimension_type D, typename T>
class Term_block
{
public:
  static constexpr dimension_type dim = D;
  using value_type = T;
  using map_type = Local_map;
  static constexpr bool impl_distributed = false;

  template <Coordinate... Indices>
    requires(sizeof...(Indices) == D)
  T get(Indices... indices) const
  {
    return self().impl_get({static_cast<index_type>(indices)...});
  }

  void put(index_type i, T const& value) const { self().impl_put({i}, value); }
  void put(index_type i, index_type j, T const& value) const { self().impl_put({i, j}, value); }
  void put(index_type i, index_type j, index_type k, T const& value) const
  {
    self().impl_put({i, j, k}, value);
  }

  length_type size() const { return count_of(self().impl_sizes()); }
  length_type size(dimension_type, dimension_type d) const { return self().impl_sizes()[d]; }

  void increment_count() const {}
  void decrement_count() const {}

  map_type const& map() const
  {
    static constexpr Local_map local;
    return local;
  }

private:
  Self const& self() const { return static_cast<Self const&>(*this); }
};

} // namespace exposed

/// The term seen in `sizes`, with its dimension p as dimension `to[p]`.
template <dimension_type D, Term Source>
auto spread(Source const& source, Sizes<D> const& sizes,
            std::array<dimension_type, Source::dim> const& to)
{
  return source.impl_map(broadcast<D, Source::dim>(sizes, to));
}

template <dimension_type D>
Token* describe_load(Token* out, Storage* storage, Type type, Linear<D> const& layout)
{
  layout.describe(Token::start(out, Op::load, 0, type).operand, storage, type);
  return out + 1;
}

/// A native term's formula, on the stack.
template <Term Source>
class Described
{
public:
  template <std::size_t D>
  Described(Source const& source, std::array<length_type, D> const& sizes)
    : formula_{shape_of(sizes), {tokens_, Source::impl_tokens}}
  {
    source.impl_describe(tokens_);
  }
  explicit Described(Source const& source) : Described(source, source.impl_sizes()) {}
  Described(Described const&) = delete;

  operator Formula const&() const { return formula_; }

private:
  Formula formula_;
  // In a union, or each token would be cleared before it is written.
  union {
    Token tokens_[Source::impl_tokens];
  };
};

} // namespace vsip::impl
