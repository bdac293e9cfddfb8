// A FIR filter by its definition, on a block of inputs.
#pragma once

#include "cpu/outliers.hpp"
#include "cpu/weighted_sum.hpp"
#include "support/aligned_buffer.hpp"

#include <utility>
#include <vector>

namespace vsip::impl::cpu
{

/// It makes up to `size` outputs at a time. Each thread has its own.
template <typename T>
class Direct_form
{
public:
  Direct_form(std::span<T const> taps, std::int64_t decimation, std::int64_t size)
    : taps_(taps), decimation_(decimation),
      // A lone output gains nothing from having its inputs dealt.
      layout_(std::ssize(taps), size == 1 ? 1 : decimation, size),
      branches_(layout_.is_trivial() ? 0 : layout_.size() * sizeof(T))
  {}

  /// As many as before.
  void set_taps(std::span<T const> taps) { taps_ = taps; }

  /// Output k has the inputs from k `decimation` on.
  void run(T const* inputs, T* outputs, Range range)
  {
    auto const count = range.end - range.first;
    if (count == 0)
      return;
    inputs += range.first * decimation_;
    if (!layout_.is_trivial())
      layout_.deal(branches_.as<T>(), std::exchange(inputs, branches_.as<T>()), count);
    lines_.resize(taps_.size());
    for (std::int64_t tap = 0; tap != std::ssize(taps_); ++tap)
      lines_[tap] = inputs + layout_.place_of(tap);
    weighted_sum<T>(outputs + range.first, count, taps_.data(), lines_);
  }

  /// Computes again those of overlap-save's `count` outputs that are masked.
  void repair(std::span<T const> inputs, T* outputs, std::int64_t count)
  {
    auto const order = std::ssize(taps_) - 1;
    auto const kept = [&](std::int64_t first, std::int64_t end) {
      return Range{ceil_div(first, decimation_), ceil_div(end, decimation_)};
    };
    Range const all{0, (count - 1) * decimation_ + 1};
    for_each_quiet_run(inputs.data(), order, all, masking_level(inputs), [&](Range masked) {
      // Silence is common, and needs no sums.
      auto done = masked.first;
      for_each_quiet_run(inputs.data(), order, masked, 0, [&](Range silent) {
        run(inputs.data(), outputs, kept(std::exchange(done, silent.end), silent.first));
        auto const zeros = kept(silent.first, silent.end);
        std::fill(outputs + zeros.first, outputs + zeros.end, T());
      });
      run(inputs.data(), outputs, kept(done, masked.end));
    });
  }

private:
  std::span<T const> taps_;
  std::int64_t decimation_;
  Polyphase layout_;
  Aligned_buffer branches_;
  std::vector<T const*> lines_;
};

} // namespace vsip::impl::cpu
