// The terms that compute their values: scalars, positions and function applications.
#pragma once

#include <vsip/impl/argument_list.hpp>
#include <vsip/impl/maps.hpp>
#include <vsip/impl/term.hpp>

#include <utility>

namespace vsip::impl
{

/// Of a distributed term.
template <Term Source>
Distributed_map map_of_term(Source const&);

namespace exposed
{

/// The same value at every point, in any number of dimensions.
template <typename T>
struct Constant
{
  static constexpr dimension_type dim = 0;
  using value_type = T;

  static constexpr bool impl_native = type_of<T> != Type::opaque;
  static constexpr bool impl_distributed = false;
  static constexpr std::size_t impl_tokens = 1;
  template <dimension_type>
  using impl_mapped = Constant;

  T value;

  Token* impl_describe(Token* out) const
  {
    Token::start(out, Op::constant, 0, type_of<T>).constant.set(value);
    return out + 1;
  }

  bool impl_all_leaves(auto const&) const { return true; }
  T impl_get(auto const&) const { return value; }
  T impl_peek(auto const&) const { return value; }
  Constant impl_map(auto const&) const { return *this; }
};

template <typename Function, typename... Arguments>
class Expression;

/// What the blocks that hold no values have in common.
template <typename Self, dimension_type D, typename T>
class Computed : public Term_block<Self, D, T>
{
  template <Part P>
  using Extractor = std::conditional_t<P == Part::real, fn::real, fn::imag>;

public:
  using reference_type = T;
  using const_reference_type = T;
  template <Part P>
  using impl_part_type = Expression<Extractor<P>, Self>;

  template <typename>
  T impl_reference(Point<D> const& at) const
  {
    return static_cast<Self const&>(*this).impl_get(at);
  }

  template <Part P>
  impl_part_type<P> impl_part() const
  {
    auto const& self = static_cast<Self const&>(*this);
    return {{}, self.impl_sizes(), self};
  }
};

/// A linear function of the index: what `ramp` counts with.
template <dimension_type D>
class Position : public Computed<Position<D>, D, std::int64_t>
{
public:
  static constexpr bool impl_native = true;
  static constexpr std::size_t impl_tokens = 1;
  template <dimension_type E>
  using impl_mapped = Position<E>;

  Position(Sizes<D> const& sizes, Linear<D> const& linear) : sizes_(sizes), linear_(linear) {}

  Sizes<D> const& impl_sizes() const { return sizes_; }
  Linear<D> const& impl_linear() const { return linear_; }

  Token* impl_describe(Token* out) const { return describe_load(out, nullptr, Type::i64, linear_); }

  bool impl_all_leaves(auto const&) const { return true; }
  std::int64_t impl_get(Point<D> const& at) const { return linear_(at); }
  std::int64_t impl_peek(Point<D> const& at) const { return linear_(at); }
  std::int64_t impl_peek(Nth at) const { return linear_(nth_point(sizes_, at.number)); }

  template <dimension_type E>
  Position<E> impl_map(Affine<E, D> const& map) const
  {
    return {map.sizes, linear_.after(map)};
  }

private:
  Sizes<D> sizes_;
  Linear<D> linear_;
};

} // namespace exposed

/// The dimension of the terms that are not scalars.
template <typename... Terms>
inline constexpr dimension_type common_dim = [] {
  dimension_type dim = 0;
  ((dim = Terms::dim ? Terms::dim : dim), ...);
  return dim;
}();

template <typename... Terms>
// NOLINTNEXTLINE(misc-redundant-expression): two terms may have one type
inline constexpr bool same_dim = ((Terms::dim == 0 || Terms::dim == common_dim<Terms...>) && ...);

template <typename Function, typename... Arguments>
using Result_of = std::remove_cvref_t<decltype(std::declval<Function const&>()(
    std::declval<typename Arguments::value_type>()...))>;

namespace exposed
{

/// `Function` applied to each element of its arguments. It owns them, so it cannot dangle.
/// A function with no opcode runs in the inline loop.
template <typename Function, typename... Arguments>
class Expression : public Computed<Expression<Function, Arguments...>, common_dim<Arguments...>,
                                   Result_of<Function, Arguments...>>
{
  static constexpr dimension_type D = common_dim<Arguments...>;
  using T = Result_of<Function, Arguments...>;

public:
  static constexpr bool impl_native = requires(Function function) { Op{function.op}; } &&
                                      type_of<T> != Type::opaque && (Arguments::impl_native && ...);
  static constexpr bool impl_distributed = (Arguments::impl_distributed || ...);
  static constexpr std::size_t impl_tokens = (1 + ... + Arguments::impl_tokens);
  static constexpr std::size_t impl_views = (views_in<Arguments> + ...);
  template <dimension_type E>
  using impl_mapped = Expression<Function, typename Arguments::template impl_mapped<E>...>;

  Expression(Function function, Sizes<D> const& sizes, Arguments... arguments)
    : function_(std::move(function)), sizes_(sizes), arguments_{std::move(arguments)...}
  {}

  using map_type = std::conditional_t<impl_distributed, Distributed_map, Local_map>;
  decltype(auto) map() const
  {
    if constexpr (impl_distributed)
      return map_of_term(*this);
    else
      return Expression::Computed::map();
  }

  Sizes<D> const& impl_sizes() const { return sizes_; }

  Token* impl_describe(Token* out) const
  {
    arguments_.apply([&](auto const&... terms) { ((out = terms.impl_describe(out)), ...); });
    Token::start(out, function_.op, sizeof...(Arguments), type_of<T>);
    return out + 1;
  }

  bool impl_all_leaves(auto const& holds) const
  {
    return arguments_.apply(
        [&](auto const&... terms) { return (terms.impl_all_leaves(holds) && ...); });
  }

  T impl_get(Point<D> const& at) const
  {
    return arguments_.apply([&](auto const&... terms) { return function_(terms.impl_get(at)...); });
  }

  T impl_peek(auto const& at) const
  {
    return arguments_.apply(
        [&](auto const&... terms) { return function_(terms.impl_peek(at)...); });
  }

  template <dimension_type E>
  impl_mapped<E> impl_map(Affine<E, D> const& map) const
  {
    return arguments_.apply([&](auto const&... terms) {
      return impl_mapped<E>(function_, map.sizes, terms.impl_map(map)...);
    });
  }

  /// The same function of `replace(argument)`, which is called for each in turn.
  auto impl_with_arguments(Sizes<D> const& sizes, auto const& replace) const
  {
    return arguments_.apply([&](auto const&... terms) {
      return Expression<Function, decltype(replace(terms))...>{function_, sizes, replace(terms)...};
    });
  }

private:
  [[no_unique_address]] Function function_;
  Sizes<D> sizes_;
  Arguments_of<Arguments...> arguments_;
};

} // namespace exposed

template <typename T>
inline constexpr bool is_expression = false;
template <typename Function, typename... Arguments>
inline constexpr bool is_expression<Expression<Function, Arguments...>> = true;

/// Whether the term, or any part of it, has values that the backends do not know.
template <Term Source>
inline constexpr bool has_opaque_type = type_of<typename Source::value_type> == Type::opaque;
template <typename Function, typename... Arguments>
inline constexpr bool has_opaque_type<Expression<Function, Arguments...>> =
    type_of<Result_of<Function, Arguments...>> == Type::opaque ||
    (has_opaque_type<Arguments> || ...);

/// The term with its values converted to `To`.
template <typename To, Term Source>
auto cast_term(Source source)
{
  if constexpr (std::is_same_v<To, typename Source::value_type>)
    return source;
  else if constexpr (Source::dim == 0)
    return Constant<To>{convert<To>(source.value)};
  else
  {
    auto const sizes = source.impl_sizes();
    return Expression<fn::cast<To>, Source>({}, sizes, std::move(source));
  }
}

template <std::size_t D>
[[noreturn, gnu::noinline]] void reject_unequal(char const* call, std::array<length_type, D> first,
                                                std::array<length_type, D> second)
{
  reject_sizes(call, shape_of(first), shape_of(second));
}

/// The sizes that the terms share. If they differ, throws in the name of `call`.
template <Term... Terms>
auto common_sizes(char const* call, Terms const&... terms)
{
  constexpr dimension_type dim = common_dim<Terms...>;
  static_assert(same_dim<Terms...>,
                "the operands must all be Vectors, all Matrices or all Tensors");
  Sizes<dim> sizes{};
  bool first = true;
  auto const include = [&]<typename T>(T const& term) {
    if constexpr (T::dim == dim)
    {
      if (std::exchange(first, false))
        sizes = term.impl_sizes();
      else if (!same(term.impl_sizes(), sizes)) [[unlikely]]
        reject_unequal(call, sizes, term.impl_sizes());
    }
  };
  (include(terms), ...);
  return sizes;
}

template <typename Function, Term... Arguments>
auto make_expression(char const* call, Function function, Arguments... arguments)
{
  auto const sizes = common_sizes(call, arguments...);
  if constexpr (same_dim<Arguments...>)
    return Expression<Function, Arguments...>(std::move(function), sizes, std::move(arguments)...);
  else
    return Constant<bool>{}; // It suits any later use, so the error above is the only one.
}

} // namespace vsip::impl
