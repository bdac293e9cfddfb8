// The constant tables of the transforms. Each value is rounded once, from a wider type.
#pragma once

#include "codegen/fft/group.hpp"
#include "codegen/plan.hpp"

namespace vsip::impl::codegen::fft
{

struct Twiddles
{
  Table table;
  /// Where each pass's rows start.
  std::vector<int> starts;
};

/// For run_pass in kernels/fft/fft_passes.cl.
Twiddles twiddles_of(Group const&);
/// For turn_columns in kernels/fft/fft.cl.
Table turns_of(Group const&, std::int64_t stride);

// See ir/numerics/chirp.hpp.
Table chirp_of(Type, std::int64_t length);
Table chirp_spectrum_of(Type, std::int64_t length, std::int64_t padded);

} // namespace vsip::impl::codegen::fft
