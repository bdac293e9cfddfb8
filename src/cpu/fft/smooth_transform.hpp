// Complex transforms of a contiguous line whose length is 4 times a product of small primes.
#pragma once

#include "cpu/fft/band_transform.hpp"
#include "cpu/fft/line_transform.hpp"
#include "support/aligned_buffer.hpp"

namespace vsip::impl::cpu
{

/// An edge splits the line into a few interleaved spectra, which are the columns of a band. Each
/// function reads all its inputs before it writes, so the output may overlap them.
template <typename R>
class Smooth_transform
{
public:
  using C = std::complex<R>;

  static bool takes(std::int64_t length);
  /// Planned on first use.
  static std::shared_ptr<Smooth_transform const> of(std::int64_t length);

  explicit Smooth_transform(std::int64_t length);

  std::int64_t scratch_bytes() const;
  std::int64_t table_bytes() const { return scratch_bytes() + columns_.table_bytes(); }

  void forward(C const* input, C* output, R scale, Workspace) const;
  void inverse(C const* input, C* output, R scale, Workspace) const;
  /// The inverse transform of the input's spectrum times the response.
  void filter(C const* input, C const* response, C* output, R scale, Workspace) const;

private:
  using Band = typename Band_transform<R>::Band;

  Band band_in(Workspace) const;
  void split(C const* line, Band const&) const;
  void join(Band const&, C* line, R scale) const;
  void for_each_range_of_groups(int threads, auto const& work) const;

  std::int64_t radix_;
  std::int64_t rows_;
  Fft_kernels<R> const& kernels_;
  std::int64_t groups_;
  Aligned_buffer twiddles_;
  Band_transform<R> columns_;
};

} // namespace vsip::impl::cpu
