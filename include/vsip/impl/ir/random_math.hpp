// The standard's portable generator: the difference of two linear congruential ones, modulo 2^32.
// kernels/lookup/random.cl is its twin.
#pragma once

#include <vsip/impl/ir/value_type.hpp>

namespace vsip::impl
{

enum class Deviate : std::uint8_t { uniform, normal, integer };

/// `count` integers from `first` on, modulo 2^64. A count of 0 means all of them.
struct Integer_range
{
  std::uint64_t first = 0;
  std::uint64_t count = 0;

  friend bool operator==(Integer_range, Integer_range) = default;
};

/// One sequence. Any place in it can be reached in 32 steps.
struct Random_sequence
{
  std::uint32_t seed;
  /// An odd prime, which tells the streams of one seed apart.
  std::uint32_t increment;

  friend bool operator==(Random_sequence, Random_sequence) = default;
};

/// The draws that one value takes.
constexpr std::uint64_t draws_per_value(Deviate deviate, bool is_complex)
{
  if (deviate == Deviate::integer)
    return 2;
  if (deviate == Deviate::uniform)
    return is_complex ? 2 : 1;
  return is_complex ? 6 : 12;
}

class Random_generator
{
public:
  /// After `drawn` draws. The second generator has the period 2^32, and starts one higher each
  /// time.
  constexpr Random_generator(Random_sequence sequence, std::uint64_t drawn)
    : increment_(sequence.increment), x_(first_generator_after(sequence.seed, drawn)),
      start_(static_cast<std::uint32_t>(1 + (drawn >> 32))),
      y_(jump(start_, second_multiplier, increment_, drawn))
  {}

  static constexpr std::uint32_t first_generator_after(std::uint32_t seed, std::uint64_t steps)
  {
    return jump(seed, first_multiplier, first_increment, steps);
  }

  template <typename T>
  constexpr T next(Deviate deviate)
  {
    using Real = Real_of<T>;
    if constexpr (!Complex<T>)
      return deviate == Deviate::uniform ? sum<Real>(1) : 6 - sum<Real>(12);
    else
    {
      int const draws = deviate == Deviate::uniform ? 1 : 3;
      auto const s = sum<Real>(draws);
      auto const t = sum<Real>(draws);
      return deviate == Deviate::uniform ? T(s, t) : T(3 - (s + t), s - t);
    }
  }

  /// By the high bits of two draws, because the low ones of such generators have short periods.
  constexpr std::uint64_t next(Integer_range range)
  {
    __extension__ using Product = unsigned __int128;
    std::uint64_t const high = draw();
    auto const bits = high << 32 | draw();
    return range.first + (range.count == 0
                              ? bits
                              : static_cast<std::uint64_t>(Product{bits} * range.count >> 64));
  }

private:
  static constexpr std::uint32_t first_multiplier = 1664525;
  static constexpr std::uint32_t first_increment = 1013904223;
  static constexpr std::uint32_t second_multiplier = 69069;

  /// Applies x -> a x + c so many times, by squaring the map.
  static constexpr std::uint32_t jump(std::uint32_t x, std::uint32_t a, std::uint32_t c,
                                      std::uint64_t steps)
  {
    for (auto bits = static_cast<std::uint32_t>(steps); bits != 0; bits >>= 1, c *= a + 1, a *= a)
      if (bits & 1)
        x = a * x + c;
    return x;
  }

  constexpr std::uint32_t draw()
  {
    x_ = first_multiplier * x_ + first_increment;
    y_ = second_multiplier * y_ + increment_;
    auto const bits = x_ - y_;
    if (y_ == start_)
      y_ = ++start_;
    return bits;
  }

  /// Of uniform values in (0, 1).
  template <typename Real>
  constexpr Real sum(int count)
  {
    Real total = 0;
    for (int i = 0; i != count; ++i)
      if constexpr (std::is_same_v<Real, float>)
        total += static_cast<float>(draw() >> 8 | 1) * 0x1p-24F;
      else
        total += (draw() + 0.5) * 0x1p-32;
    return total;
  }

  std::uint32_t increment_;
  std::uint32_t x_;
  std::uint32_t start_;
  std::uint32_t y_;
};

} // namespace vsip::impl
