// The host's FFT of one contiguous line, of any kind and length.
#pragma once

#include "ir/primitive.hpp"
#include "support/thread_pool.hpp"

#include <memory>

namespace vsip::impl::cpu
{

/// Up to this many points, making a task costs a good part of the transform, and neither a device
/// nor a second thread would repay its start.
inline constexpr std::int64_t small_transform = 1 << 13;

/// What one call may use. Its result does not depend on the number of threads.
struct Workspace
{
  /// Aligned like an Aligned_buffer.
  std::byte* scratch;
  int threads = 1;

  Workspace after(std::int64_t bytes) const { return {scratch + bytes, threads}; }
};

class Line_transform
{
public:
  virtual ~Line_transform() = default;

  std::int64_t scratch_bytes() const { return scratch_bytes_; }

  /// The output may overlap the input. Any thread may call this.
  virtual void run(void const* input, void* output, double scale, Workspace) const = 0;

protected:
  std::int64_t scratch_bytes_ = 0;
};

/// Planned on first use. Nothing is timed, so a plan is the same in every run.
Line_transform const& line_transform(primitive::Fft const&);

/// The plan of a build without FFTW.
std::unique_ptr<Line_transform> own_transform(primitive::Fft const&);

/// Whether FFTW is the faster, even with a plan that it has not timed.
bool suits_fftw(primitive::Fft const&);
std::unique_ptr<Line_transform> fftw_transform(primitive::Fft const&);

} // namespace vsip::impl::cpu
