// The host's FFT of contiguous lines, of any kind and length.
#pragma once

#include "cpu/fft/lines.hpp"
#include "ir/primitive.hpp"
#include "support/aligned_buffer.hpp"
#include "support/thread_pool.hpp"

#include <algorithm>
#include <bit>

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
  /// Without those of the plans that it uses.
  std::int64_t table_bytes() const { return table_bytes_; }

  /// A line's output may overlap its input, and its bits do not depend on the other lines. Any
  /// thread may call this.
  void run(Lines from, Lines to, std::int64_t count, double scale, Workspace const& workspace) const
  {
    for (std::int64_t line = 0; line < count; line += batch_)
      run_batch(from.after(line), to.after(line), std::min(batch_, count - line), scale, workspace);
  }

  void run(void const* input, void* output, double scale, Workspace const& workspace) const
  {
    run_batch({input}, {output}, 1, scale, workspace);
  }

protected:
  /// Short lines go through each loop in batches, which stay in the first-level cache.
  explicit Line_transform(std::int64_t line_bytes)
    : pitch_(Aligned_buffer::round_up(line_bytes)),
      batch_(std::bit_floor<std::uint64_t>(std::max<std::int64_t>(1, 4096 / pitch_)))
  {}

  std::int64_t batch_bytes() const { return batch_ * pitch_; }
  Lines batch_in(Workspace workspace) const { return {workspace.scratch, pitch_}; }

  std::int64_t scratch_bytes_ = 0;
  std::int64_t table_bytes_ = 0;

private:
  virtual void run_batch(Lines from, Lines to, std::int64_t count, double scale,
                         Workspace const&) const = 0;

  std::int64_t pitch_;
  std::int64_t batch_;
};

/// Planned on first use. Nothing is timed, so a plan is the same in every run.
std::shared_ptr<Line_transform const> line_transform(primitive::Fft const&);

} // namespace vsip::impl::cpu
