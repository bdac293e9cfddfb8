// The vector loops of Stockham's transform.
#pragma once

#include "cpu/fft/lines.hpp"

#include <complex>

namespace vsip::impl::cpu
{

/// Each radix up to this has a butterfly in registers.
inline constexpr int largest_unrolled_radix = 16;
/// A first step may have any odd radix up to this. Beyond it, Bluestein's algorithm is the faster.
inline constexpr int largest_odd_radix = 43;

/// Takes `radix` matrices of `rows` by `columns`, with a butterfly for each position, and
/// interleaves their rows. So the first step has one column, and the last has one row.
template <typename R>
struct Step
{
  /// Chooses the loop, with the widest packs that the step can fill.
  Step(std::int64_t radix, std::int64_t rows, std::int64_t columns, bool is_inverse);

  std::int64_t radix;
  std::int64_t rows;
  std::int64_t columns;
  bool is_inverse;

  /// Only the last step may be given a scale.
  void (*loop)(Step const&, Lines from, Lines to, std::int64_t count, R scale);
  std::int64_t lanes;
  /// `radix - 1` for each row, or where a lane is a row, as many packs for each pack of rows. If
  /// the radix is not unrolled, the cosines and the sines of its half matrix follow, row by row.
  std::complex<R> const* twiddles = nullptr;
};

} // namespace vsip::impl::cpu
