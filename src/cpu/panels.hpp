// One thread's matrix product of a few hundred terms, at the speed of the vector units.
#pragma once

#include "ir/types.hpp"

namespace vsip::impl::cpu
{

/// Some terms of the left factor's rows, or of the right one's columns.
template <typename T>
struct Slab
{
  T const* data;
  std::int64_t lines;
  std::int64_t terms;
  std::int64_t line_stride;
  std::int64_t term_stride;
  bool is_conjugated = false;
};

template <typename T>
class Panels
{
public:
  /// So that a left panel stays in the first-level cache.
  static constexpr std::int64_t max_terms = Complex<T> ? 128 : 256;

  static std::int64_t bytes_for(std::int64_t columns);

  explicit Panels(std::byte* memory) : memory_(memory) {}

  /// Adds the product to the packed `results`, or sets them if it `is_first`.
  void multiply(Slab<T> const& left, Slab<T> const& right, T* results, bool is_first) const;

private:
  std::byte* memory_;
};

} // namespace vsip::impl::cpu
