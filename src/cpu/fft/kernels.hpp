// The vector loops of the host's FFT.
//
// They work on a *band*: packed rows, each a whole number of packs wide, whose columns are
// transformed side by side. Forwards, *passes* decimate it in frequency in place, and the *leaves*
// are the last butterflies, which also put the rows in order. An *edge* makes a band of one line.
// Each inverse loop undoes its forward one, with the same tables.
#pragma once

#include "cpu/fft/lines.hpp"
#include "cpu/ranges.hpp"

#include <array>
#include <complex>
#include <cstdint>

namespace vsip::impl::cpu
{

template <typename R>
struct Fft_kernels
{
  using C = std::complex<R>;

  /// In each of `blocks` of `radix * distance` rows, butterfly j takes rows j, j + distance, ...
  struct Pass
  {
    C* band;
    std::int64_t width;
    std::int64_t blocks;
    std::int64_t distance;
    /// `radix - 1` for each butterfly of a block.
    C const* twiddles;
  };

  /// Leaf k takes the band's rows from `rows[k]` on. Its qth frequency lies `k * stride +
  /// q * spacing` into the spectrum.
  struct Leaves
  {
    C* band;
    std::int64_t width;
    std::int64_t const* rows;
    std::int64_t count;
    std::int64_t stride;
    std::int64_t spacing;
  };

  /// Butterfly j takes the line's values j, j + rows, ..., and gives row j. A pack's worth of
  /// butterflies are a group, and the last group ends with the last row.
  struct Edge
  {
    C* band;
    std::int64_t rows;
    /// `radix - 1` packs for each group.
    C const* twiddles;
  };

  /// With s and d the sum and difference of from[k] and conj(from[half - k]), to[k] is in
  /// proportion to s + twiddles[k] d.
  struct Tangle
  {
    std::int64_t half;
    C const* twiddles;
    bool is_inverse;
  };

  /// Null where a radix does not serve.
  struct Of_radix
  {
    void (*forward_pass)(Pass const&, Range butterflies);
    void (*inverse_pass)(Pass const&, Range butterflies);
    void (*forward_leaves)(Leaves const&, C* spectrum, R scale);
    void (*inverse_leaves)(Leaves const&, C const* spectrum);
    /// Forwards, times the response, and back.
    void (*filter_leaves)(Leaves const&, C const* response);
    void (*forward_edge)(Edge const&, Range groups, C const* line);
    void (*inverse_edge)(Edge const&, Range groups, C* line, R scale);
  };

  static constexpr int largest_radix = 13;
  static constexpr int largest_leaf = 8;

  /// The complex values in a pack.
  std::int64_t lanes;
  std::array<Of_radix, largest_radix + 1> radix;

  /// Copies and scales rows that are a whole number of packs wide.
  void (*copy_rows)(C* to, std::int64_t to_stride, C const* from, std::int64_t from_stride,
                    std::int64_t width, Range rows, R scale);
  /// to[k] = a[k] b[k] scale.
  void (*multiply)(C* to, C const* a, C const* b, std::int64_t count, R scale);
  /// From the spectra of pairs of reals to those of the reals, or back.
  void (*untangle)(Tangle const&, Lines from, Lines to, std::int64_t count, R scale);

  /// For the widest vector instructions in use that have no more lanes, or else the narrowest.
  static Fft_kernels const& get(std::int64_t most_lanes = 8);
};

} // namespace vsip::impl::cpu
