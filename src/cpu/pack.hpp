// Packs: vector registers of real values, or of complex ones with their parts side by side.
//
// Only for code that `compiled` inlines into one function, so that no call ever passes a pack.
#pragma once

#include "cpu/simd.hpp"

#include <complex>
#include <cstring>
#include <utility>

/// Clang's `flatten` reaches only one call deep.
#define VSIP_IMPL_INLINED [[gnu::always_inline]] inline
/// For a loop over an array of packs, which must become registers.
#define VSIP_IMPL_UNROLLED _Pragma("GCC unroll 16")

namespace vsip::impl::cpu
{

template <Simd Level, auto Body, typename... Arguments>
constexpr auto compiled_as(void (*)(Arguments...))
{
  return &Compiled_for<Level>::template run<Body, Arguments...>;
}

/// A pointer to the function `Body`, compiled for a level.
template <Simd Level, auto Body>
inline constexpr auto compiled = compiled_as<Level, Body>(decltype(Body)());

/// Like `visit_simd`, but with a lower level if only its packs fit into `bytes`.
decltype(auto) visit_simd_within([[maybe_unused]] std::size_t bytes, auto const& choose)
{
#ifdef __x86_64__
  if (simd() >= Simd::avx512 && bytes >= vector_bytes(Simd::avx512))
    return choose.template operator()<Simd::avx512>();
  if (simd() >= Simd::avx2 && bytes >= vector_bytes(Simd::avx2))
    return choose.template operator()<Simd::avx2>();
#endif
  return choose.template operator()<Simd::portable>();
}

template <typename R, int Bytes>
struct Pack_of
{
  using type [[gnu::vector_size(Bytes)]] = R;
};

template <typename R, int Bytes>
using Pack = typename Pack_of<R, Bytes>::type;

template <typename P>
using Part_of = std::remove_cvref_t<decltype(std::declval<P>()[0])>;

template <typename P>
inline constexpr int parts_in = sizeof(P) / sizeof(Part_of<P>);

/// How many complex values a pack holds.
template <typename P>
inline constexpr int lanes_in = parts_in<P> / 2;

template <typename P>
VSIP_IMPL_INLINED P load(void const* from)
{
  P pack;
  std::memcpy(&pack, from, sizeof pack);
  return pack;
}

template <typename P>
VSIP_IMPL_INLINED void store(void* to, P pack)
{
  std::memcpy(to, &pack, sizeof pack);
}

template <auto Source, typename P, int... I>
VSIP_IMPL_INLINED P shuffled(P a, P b, std::integer_sequence<int, I...>)
{
  return __builtin_shufflevector(a, b, Source(I, parts_in<P>)...);
}

/// Part i of n is part `Source(i, n)` of `a` followed by `b`.
template <auto Source, typename P>
VSIP_IMPL_INLINED P shuffled(P a, P b)
{
  return shuffled<Source>(a, b, std::make_integer_sequence<int, parts_in<P>>());
}

namespace source
{
constexpr int other_part(int i, int) { return i ^ 1; }
constexpr int real_part(int i, int) { return i & ~1; }
constexpr int imaginary_part(int i, int) { return i | 1; }
constexpr int mirrored_lane(int i, int n) { return (n - 1 - i) ^ 1; }

/// Of two rows, exchange the blocks of `Size` parts that lie off the diagonal.
template <int Size>
constexpr int upper_row(int i, int n)
{
  return i & Size ? n + i - Size : i;
}

template <int Size>
constexpr int lower_row(int i, int n)
{
  return i & Size ? n + i : i + Size;
}
} // namespace source

template <typename P>
VSIP_IMPL_INLINED P swapped(P pack)
{
  return shuffled<source::other_part>(pack, pack);
}

template <typename P, int... I>
VSIP_IMPL_INLINED P in_each_lane(Part_of<P> real, Part_of<P> imaginary,
                                 std::integer_sequence<int, I...>)
{
  return P{(I % 2 ? imaginary : real)...};
}

template <typename P>
VSIP_IMPL_INLINED P in_each_lane(Part_of<P> real, Part_of<P> imaginary)
{
  return in_each_lane<P>(real, imaginary, std::make_integer_sequence<int, parts_in<P>>());
}

/// Transposes the square of complex values that has a pack for each row.
template <int Distance = 1, typename P>
VSIP_IMPL_INLINED void transpose(P* rows)
{
  if constexpr (Distance < lanes_in<P>)
  {
    VSIP_IMPL_UNROLLED
    for (int i = 0; i != lanes_in<P>; ++i)
      if ((i & Distance) == 0)
      {
        P const upper = rows[i];
        P const lower = rows[i + Distance];
        rows[i] = shuffled<source::upper_row<2 * Distance>>(upper, lower);
        rows[i + Distance] = shuffled<source::lower_row<2 * Distance>>(upper, lower);
      }
    transpose<2 * Distance>(rows);
  }
}

} // namespace vsip::impl::cpu
