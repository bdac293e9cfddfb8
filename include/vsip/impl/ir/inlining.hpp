// At -O2 a compiler leaves much of a statement out of line, and a small one then spends its time
// on calls and on copying terms. Unoptimised builds are spared the longer compilation.
#pragma once

#ifdef __OPTIMIZE__
#define VSIP_IMPL_INLINE [[gnu::always_inline]] inline
#define VSIP_IMPL_FLAT [[gnu::flatten]] inline
#else
#define VSIP_IMPL_INLINE inline
#define VSIP_IMPL_FLAT inline
#endif

// To Clang, a pure function cannot throw.
#ifdef __clang__
#define VSIP_IMPL_PURE_AND_MAY_THROW
#else
#define VSIP_IMPL_PURE_AND_MAY_THROW [[gnu::pure]]
#endif
