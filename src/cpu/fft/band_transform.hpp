// Transforms of the columns of a band, side by side. kernels.hpp explains the words.
#pragma once

#include "cpu/fft/kernels.hpp"

#include <memory>
#include <vector>

namespace vsip::impl::cpu
{

/// Whether a band may have that many rows: its prime factors must be radices.
bool is_smooth(std::int64_t length);

template <typename R>
class Band_transform
{
public:
  using C = std::complex<R>;
  using Kernels = Fft_kernels<R>;

  struct Band
  {
    C* data;
    /// A multiple of the kernels' lanes.
    std::int64_t width;
    int threads = 1;
  };

  /// Planned on first use.
  static std::shared_ptr<Band_transform const> of(std::int64_t rows);

  Band_transform(std::int64_t rows, Kernels const&);

  std::int64_t table_bytes() const;

  // The rows of a spectrum are in order, `stride` apart.

  /// Uses up the band.
  void forward(Band const&, C* spectrum, std::int64_t stride, R scale) const;
  void inverse(Band const&, C const* spectrum, std::int64_t stride) const;
  /// Replaces the band with the inverse transform of its spectrum times the response.
  void filter(Band const&, C const* response, std::int64_t stride) const;

private:
  struct Pass
  {
    typename Kernels::Of_radix const* kernels;
    std::int64_t radix;
    std::int64_t distance;
    std::vector<C> twiddles;
  };

  template <bool Inverse>
  void run_passes(Band const&, std::size_t first, std::int64_t blocks) const;
  void run_leaves(Band const&, auto* spectrum, std::int64_t stride, auto kernel,
                  auto... scale) const;

  std::vector<Pass> passes_;
  typename Kernels::Of_radix const* leaf_kernels_;
  std::vector<std::int64_t> leaf_rows_;
};

} // namespace vsip::impl::cpu
