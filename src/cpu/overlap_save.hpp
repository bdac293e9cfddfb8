// A long filter by FFT, one block of inputs at a time.
#pragma once

#include "cpu/fft/smooth_transform.hpp"

#include <span>

namespace vsip::impl::cpu
{

/// A real filter takes two segments at once, as the parts of a complex one.
template <typename T>
class Overlap_save
{
  using R = Real_of<T>;
  using C = complex<R>;

public:
  /// The length of transform that suits that many outputs, counted before decimation.
  static std::int64_t length_for(std::int64_t taps, std::int64_t outputs);
  /// Roughly what they take, with the transform of the taps.
  static double nanoseconds_for(std::int64_t taps, std::int64_t outputs);

  Overlap_save(std::span<T const> taps, std::int64_t outputs);

  std::int64_t outputs_per_block() const { return segments * (length_ - order_); }

  /// Filters a block of `taps - 1` more inputs than that, and keeps every `decimation`th of the
  /// outputs until it has `count`. False if an input or a tap is not finite, which would spoil
  /// every output. Any thread may call this.
  bool run(T const* inputs, T* outputs, std::int64_t count, std::int64_t decimation) const;

private:
  static constexpr int segments = Complex<T> ? 1 : 2;

  std::int64_t order_;
  std::int64_t length_;
  std::shared_ptr<Smooth_transform<R> const> transform_;
  Aligned_buffer response_;
};

} // namespace vsip::impl::cpu
