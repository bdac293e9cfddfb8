// Strided access to a storage, with the types erased.
#pragma once

#include <vsip/impl/ir/storage.hpp>
#include <vsip/impl/ir/value_type.hpp>

#include <array>
#include <cstdint>

namespace vsip::impl
{

/// One more than any view has, so that an operation may split a dimension in two.
inline constexpr int max_rank = VSIP_MAX_DIMENSION + 1;

/// The index space that an operation runs over.
struct Shape
{
  int rank = 0;
  std::array<std::int64_t, max_rank> size{};

  std::int64_t count() const
  {
    std::int64_t product = 1;
    for (int d = 0; d != rank; ++d)
      product *= size[d];
    return product;
  }

  friend bool operator==(Shape const&, Shape const&) = default;
};

/// At index i of some shape, the element `offset + sum(stride[d] * i[d])` of a storage.
/// With no storage, the value is that number itself: a *position*.
struct Operand
{
  Storage* storage = nullptr;
  Type type = Type::opaque;
  std::int64_t offset = 0;
  std::array<std::int64_t, max_rank> stride{};

  friend bool operator==(Operand const&, Operand const&) = default;
};

/// An operand with its shape: a view, to the compiled library.
struct Region
{
  Operand operand;
  Shape shape;

  friend bool operator==(Region const&, Region const&) = default;
};

} // namespace vsip::impl
