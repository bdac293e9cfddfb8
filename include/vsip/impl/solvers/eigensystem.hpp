// The compiled part of clvsip::hermitian_eigen.
#pragma once

#include <vsip/impl/packed.hpp>

namespace vsip::impl
{

template <typename W>
struct Eigensystem
{
  /// Throws unless the sizes of the call's three views agree.
  Eigensystem(Sizes<2> const& matrix_sizes, length_type value_count, Sizes<2> const& vector_sizes);

  bool decompose(Packed<2, W> const& a);

  Packed<1, double> values;
  Packed<2, W> vectors;
};

} // namespace vsip::impl
