#include "cpu/exp.hpp"

#include "cpu/pack.hpp"

#include <bit>
#include <numbers>

namespace vsip::impl::cpu
{
namespace
{

/// Whether the level has fused multiply-adds. On aarch64 the portable one is NEON, which has.
constexpr bool has_multiply_add([[maybe_unused]] Simd level)
{
#ifdef __aarch64__
  return true;
#else
  return level != Simd::portable;
#endif
}

/// exp(x) = 2^n exp(r), where n is the integer nearest to x / ln 2.
template <int Bytes>
VSIP_IMPL_INLINED Pack<float, Bytes> exp_of(Pack<float, Bytes> x)
{
  using Floats = Pack<float, Bytes>;
  using Integers = Pack<std::int32_t, Bytes>;

  // Adding this leaves an integer in the low bits.
  constexpr float shift = 0x1.8p23F;
  Floats const shifted = x * std::numbers::log2e_v<float> + shift;
  Floats const n = shifted - shift;
  constexpr float ln2_high = 0x1.62e4p-1F; // its multiples are exact
  constexpr auto ln2_low = static_cast<float>(std::numbers::ln2 - ln2_high);
  Floats const r = x - n * ln2_high - n * ln2_low;

  // A near-minimax fit of (exp(r) - 1 - r) / r^2 for |r| <= ln 2 / 2.
  // Its terms are paired, because a long chain of steps would leave the processor idle.
  Floats const square = r * r;
  Floats const tail = (0.00138144648F * square + (0.00836878062F * r + 0.0416683943F)) * square +
                      (0.166665201F * r + 0.499999934F);
  Floats const fraction = tail * square + (r + 1);

  // In two steps, because 2^n may be no normal number though the result is one.
  Integers const exponent = (Integers)shifted - std::bit_cast<std::int32_t>(shift);
  Integers const half = exponent >> 1;
  Floats const y =
      fraction * (Floats)((half + 127) << 23) * (Floats)((exponent - half + 127) << 23);
  return x > 89 ? std::numeric_limits<float>::infinity() : x < -104 ? 0 : y;
}

/// The last few values take the same steps, so a result does not depend on its place.
template <int Bytes>
VSIP_IMPL_INLINED void exp_of_each(void* result, void const* const* arguments, std::int64_t count)
{
  using Floats = Pack<float, Bytes>;
  auto* const to = static_cast<float*>(result);
  auto const* const from = static_cast<float const*>(arguments[0]);
  std::int64_t i = 0;
#pragma GCC unroll 4
  for (; i + parts_in<Floats> <= count; i += parts_in<Floats>)
    store(to + i, exp_of<Bytes>(load<Floats>(from + i)));
  if (i == count)
    return;
  Floats rest{};
  std::memcpy(&rest, from + i, (count - i) * sizeof(float));
  rest = exp_of<Bytes>(rest);
  std::memcpy(to + i, &rest, (count - i) * sizeof(float));
}

} // namespace

Loop float_exp_loop()
{
  return visit_simd([]<Simd Level>() -> Loop {
    if constexpr (has_multiply_add(Level))
      return compiled<Level, exp_of_each<vector_bytes(Level)>>;
    else
      return nullptr;
  });
}

} // namespace vsip::impl::cpu
