// The enumerations of [signal].
#pragma once

#include <vsip/support.hpp>

namespace vsip
{

enum alg_hint_type { alg_time, alg_space, alg_noise };
enum support_region_type { support_full, support_same, support_min };
enum symmetry_type { nonsym, sym_even_len_odd, sym_even_len_even };
enum bias_type { biased, unbiased };
enum obj_state { state_no_save, state_save };

// Negative, because Fft takes a direction or a dimension in the same parameter.
inline constexpr int fft_fwd = -2;
inline constexpr int fft_inv = -1;

namespace impl
{

/// For a member that the standard declares both as a constant and as a function.
template <auto Value>
struct Callable_constant
{
  constexpr operator decltype(Value)() const { return Value; }
  constexpr auto operator()() const { return Value; }
};

} // namespace impl
} // namespace vsip
