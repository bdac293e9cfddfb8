// The host's FFT of one contiguous line.
#pragma once

#include "core/aligned_buffer.hpp"
#include "core/task.hpp"

#include <memory>

namespace vsip::impl::cpu
{

class Line_transform
{
public:
  virtual ~Line_transform() = default;

  /// Both lines are aligned like an Aligned_buffer, and do not overlap. The input may be destroyed.
  /// Any thread may call this.
  virtual void run(std::byte* input, std::byte* output) const = 0;
};

/// Planned on first use, and kept for good.
Line_transform const& line_transform(Fft_core const&);

// The engines. A build uses the first unless it is without FFTW. Only one thread may plan at a
// time.
std::unique_ptr<Line_transform> fftw_transform(Fft_core const&);
std::unique_ptr<Line_transform> eigen_transform(Fft_core const&);

} // namespace vsip::impl::cpu
