// Index arithmetic. Every subview, transpose and broadcast is an affine map of indices.
#pragma once

#include <vsip/domain.hpp>
#include <vsip/impl/errors.hpp>
#include <vsip/impl/ir/operand.hpp>

#include <array>
#include <type_traits>

namespace vsip::impl
{

template <dimension_type D>
using Point = std::array<index_type, D>;

template <dimension_type D>
using Sizes = std::array<length_type, D>;

template <std::size_t D>
constexpr length_type count_of(std::array<length_type, D> const& sizes)
{
  length_type product = 1;
  for (auto const size : sizes)
    product *= size;
  return product;
}

/// The operator of std::array may call memcmp.
template <typename T, std::size_t D>
constexpr bool same(std::array<T, D> const& a, std::array<T, D> const& b)
{
  bool equal = true;
  for (std::size_t d = 0; d != D; ++d)
    equal &= a[d] == b[d];
  return equal;
}

template <std::size_t D>
Shape shape_of(std::array<length_type, D> const& sizes)
{
  Shape shape{int(D)};
  for (std::size_t d = 0; d != D; ++d)
    shape.size[d] = static_cast<std::int64_t>(sizes[d]);
  return shape;
}

template <dimension_type D>
Sizes<D> sizes_of(Domain<D> const& domain)
{
  Sizes<D> sizes;
  for (dimension_type d = 0; d != D; ++d)
    sizes[d] = domain[d].size();
  return sizes;
}

template <std::size_t D>
auto domain_of(std::array<length_type, D> const& sizes)
{
  return make_domain<D>([&](dimension_type d) { return Domain<1>(sizes[d]); });
}

template <dimension_type D>
Domain<D> domain_of(Shape const& shape)
{
  return make_domain<D>(
      [&](dimension_type d) { return Domain<1>(static_cast<length_type>(shape.size[d])); });
}

/// Calls `visit` with every point, in row-major order.
template <std::size_t D, typename... Outer>
void for_each_point(std::array<length_type, D> const& sizes, auto&& visit, Outer... outer)
{
  if constexpr (sizeof...(Outer) == D)
    visit(Point<D>{outer...});
  else
    for (index_type i = 0, size = sizes[sizeof...(Outer)]; i != size; ++i)
      impl::for_each_point(sizes, visit, outer..., i);
}

/// The point that for_each_point visits after `number` others.
template <std::size_t D>
Point<D> nth_point(std::array<length_type, D> const& sizes, index_type number)
{
  Point<D> point;
  for (auto d = D - 1; d != 0; number /= sizes[d--])
    point[d] = number % sizes[d];
  point[0] = number;
  return point;
}

/// Single elements are checked in debug builds only.
template <std::size_t D>
void check_bounds([[maybe_unused]] std::array<index_type, D> const& point,
                  [[maybe_unused]] std::array<length_type, D> const& sizes)
{
#ifndef NDEBUG
  for (dimension_type d = 0; d != D; ++d)
    if (point[d] >= sizes[d])
      reject_index("element access", d, point[d], sizes[d]);
#endif
}

template <dimension_type D, dimension_type Parent>
struct Affine;

/// The number `offset + sum(stride[d] * point[d])`.
template <dimension_type D>
struct Linear
{
  stride_type offset = 0;
  std::array<stride_type, D> stride{};

  /// Packs `sizes` with no gaps, in the dimension order `Order`.
  template <typename Order = row3_type>
  static Linear packed(Sizes<D> const& sizes)
  {
    Linear linear;
    length_type step = 1;
    auto const place = [&](dimension_type d) {
      if (d < D)
        linear.stride[d] = static_cast<stride_type>(std::exchange(step, step * sizes[d]));
    };
    place(Order::impl_dim2);
    place(Order::impl_dim1);
    place(Order::impl_dim0);
    return linear;
  }

  stride_type operator()(Point<D> const& point) const
  {
    stride_type sum = offset;
    for (dimension_type d = 0; d != D; ++d)
      sum += stride[d] * static_cast<stride_type>(point[d]);
    return sum;
  }

  /// This function of the point that `map` gives.
  template <dimension_type E>
  Linear<E> after(Affine<E, D> const& map) const
  {
    Linear<E> result{offset};
    for (dimension_type d = 0; d != D; ++d)
    {
      result.offset += stride[d] * map.parent[d].offset;
      for (dimension_type e = 0; e != E; ++e)
        result.stride[e] += stride[d] * map.parent[d].stride[e];
    }
    return result;
  }

  void describe(Operand& blank, Storage* storage, Type type) const
  {
    blank.storage = storage;
    blank.type = type;
    blank.offset = offset;
    for (dimension_type d = 0; d != D; ++d)
      blank.stride[d] = stride[d];
  }

  Operand operand(Storage* storage, Type type) const
  {
    Operand result;
    describe(result, storage, type);
    return result;
  }

  friend bool operator==(Linear const& a, Linear const& b)
  {
    return a.offset == b.offset && same(a.stride, b.stride);
  }
};

/// Takes the points of a D-dimensional view to those of its parent.
template <dimension_type D, dimension_type Parent>
struct Affine
{
  Sizes<D> sizes{};
  std::array<Linear<D>, Parent> parent{};

  Point<Parent> operator()(Point<D> const& point) const
  {
    Point<Parent> result;
    for (dimension_type p = 0; p != Parent; ++p)
      result[p] = static_cast<index_type>(parent[p](point));
    return result;
  }

  template <dimension_type E>
  Affine<E, Parent> after(Affine<E, D> const& map) const
  {
    Affine<E, Parent> result{map.sizes};
    for (dimension_type p = 0; p != Parent; ++p)
      result.parent[p] = parent[p].after(map);
    return result;
  }

  friend bool operator==(Affine const&, Affine const&) = default;
};

/// Dimension d of the result is dimension `from[d]` of the parent.
template <dimension_type D>
Affine<D, D> permutation(Sizes<D> const& sizes, std::array<dimension_type, D> const& from)
{
  Affine<D, D> map;
  for (dimension_type d = 0; d != D; ++d)
  {
    map.sizes[d] = sizes[from[d]];
    map.parent[from[d]].stride[d] = 1;
  }
  return map;
}

/// Repeats a parent along new dimensions. Its dimension p becomes dimension `to[p]`.
template <dimension_type D, dimension_type Parent>
Affine<D, Parent> broadcast(Sizes<D> const& sizes, std::array<dimension_type, Parent> const& to)
{
  Affine<D, Parent> map{sizes};
  for (dimension_type p = 0; p != Parent; ++p)
    map.parent[p].stride[to[p]] = 1;
  return map;
}

template <dimension_type D>
Affine<D, D> identity(Sizes<D> const& sizes)
{
  Affine<D, D> map{sizes};
  for (dimension_type d = 0; d != D; ++d)
    map.parent[d].stride[d] = 1;
  return map;
}

/// So many consecutive indices, from `first`.
template <dimension_type D>
Affine<D, D> box(Point<D> const& first, Sizes<D> const& sizes)
{
  auto map = identity<D>(sizes);
  for (dimension_type d = 0; d != D; ++d)
    map.parent[d].offset = static_cast<stride_type>(first[d]);
  return map;
}

inline Affine<1, 2> diagonal(Sizes<2> const& sizes, index_difference_type offset)
{
  stride_type const first_row = offset < 0 ? -offset : 0;
  stride_type const first_column = offset > 0 ? offset : 0;
  auto const rows = static_cast<stride_type>(sizes[0]) - first_row;
  auto const columns = static_cast<stride_type>(sizes[1]) - first_column;
  auto const length = rows < columns ? rows : columns;
  if (length <= 0 && offset != 0)
    reject_diagonal(offset, shape_of(sizes));
  return {{static_cast<length_type>(length)}, {{{first_row, {1}}, {first_column, {1}}}}};
}

/// A subscript that keeps its dimension.
template <typename T>
concept Range = std::is_same_v<T, whole_domain_type> || std::is_same_v<T, Domain<1>>;

/// A subscript that fixes its dimension.
template <typename T>
concept Coordinate = !Range<T> && std::is_convertible_v<T, index_type>;

template <typename T>
concept Subscript = Range<T> || Coordinate<T>;

inline bool lies_within(Domain<1> const& domain, length_type size)
{
  if (domain.length() == 0)
    return domain.first() <= size;
  if (domain.first() >= size)
    return false;
  // By division, because the last index may overflow.
  auto const stride = static_cast<length_type>(domain.stride());
  auto const room = domain.stride() < 0 ? domain.first() : size - 1 - domain.first();
  return stride == 0 || domain.length() - 1 <= room / (domain.stride() < 0 ? 0 - stride : stride);
}

/// The subview that one subscript for each dimension selects.
template <Subscript... Subscripts>
auto slice(Sizes<sizeof...(Subscripts)> const& sizes, Subscripts const&... subscripts)
{
  Affine<(0U + ... + Range<Subscripts>), sizeof...(Subscripts)> map;
  dimension_type kept = 0;
  dimension_type d = 0;
  auto const apply = [&]<typename S>(S const& subscript) {
    if constexpr (Range<S>)
    {
      Domain<1> range(sizes[d]);
      if constexpr (std::is_same_v<S, Domain<1>>)
        range = subscript;
      if (!lies_within(range, sizes[d]))
        reject_domain(d, range, sizes[d]);
      map.parent[d].offset = static_cast<stride_type>(range.first());
      map.parent[d].stride[kept] = range.length() > 1 ? range.stride() : 1;
      map.sizes[kept++] = range.length();
    }
    else
    {
      auto const index = static_cast<index_type>(subscript);
      if (index >= sizes[d])
        reject_index("subview", d, index, sizes[d]);
      map.parent[d].offset = static_cast<stride_type>(index);
    }
    ++d;
  };
  (apply(subscripts), ...);
  return map;
}

template <dimension_type D>
Affine<D, D> subset(Sizes<D> const& sizes, Domain<D> const& domain)
{
  if constexpr (D == 1)
    return slice(sizes, domain);
  else if constexpr (D == 2)
    return slice(sizes, domain[0], domain[1]);
  else
    return slice(sizes, domain[0], domain[1], domain[2]);
}

} // namespace vsip::impl
