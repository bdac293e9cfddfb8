// The direct form of filters: sums of shifted copies of a line.
#pragma once

#include "ir/types.hpp"

#include <algorithm>
#include <span>

namespace vsip::impl::cpu
{

/// sums[k] = the sum over t of weights[t] lines[t][k]. The terms are added in order, and in batches
/// so that a long sum stays accurate. No bit of a sum depends on `count` or on its place.
template <typename T>
void weighted_sum(T* sums, std::int64_t count, T const* weights, std::span<T const* const> lines);

/// Roughly, for each term of each sum.
template <typename T>
inline constexpr double nanoseconds_per_term = 0.006 * sizeof(T) * (Complex<T> ? 2 : 1);

/// Lays out a filter's inputs so that those which a tap meets lie together. Branch b has every
/// `decimation`th input from the bth on, and a branch that no tap meets is left out.
class Polyphase
{
public:
  /// For up to that many outputs at a time.
  Polyphase(std::int64_t taps, std::int64_t decimation, std::int64_t outputs)
    : taps_(taps), decimation_(decimation), pitch_(outputs + (taps - 1) / decimation)
  {}

  /// If so, the inputs are laid out already.
  bool is_trivial() const { return decimation_ == 1; }
  std::int64_t size() const { return std::min(taps_, decimation_) * pitch_; }

  /// How many inputs that many outputs meet.
  std::int64_t reach(std::int64_t outputs) const { return (outputs - 1) * decimation_ + taps_; }

  /// Where the input is that a tap meets for the first output.
  std::int64_t place_of(std::int64_t tap) const
  {
    auto const input = taps_ - 1 - tap;
    return is_trivial() ? input : input % decimation_ * pitch_ + input / decimation_;
  }

  template <typename T>
  void deal(T* __restrict branches, T const* inputs, std::int64_t outputs) const
  {
    auto const deal_by = [&, count = reach(outputs)](auto step) {
      for (std::int64_t b = 0; b != std::min(taps_, decimation_); ++b)
        for (std::int64_t j = 0, length = ceil_div(count - b, step); j != length; ++j)
          branches[b * pitch_ + j] = inputs[b + j * step];
    };
    // With a known step the loop takes vector instructions.
    if (decimation_ == 2)
      deal_by(std::integral_constant<std::int64_t, 2>());
    else if (decimation_ == 4)
      deal_by(std::integral_constant<std::int64_t, 4>());
    else
      deal_by(decimation_);
  }

private:
  std::int64_t taps_;
  std::int64_t decimation_;
  std::int64_t pitch_;
};

} // namespace vsip::impl::cpu
