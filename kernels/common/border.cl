// Which sample stands for one beyond a line's ends, as ir/numerics/border.hpp has it. BORDER is its
// number.

#define ZERO_BORDER (BORDER == 0)
#define CLAMP_BORDER (BORDER == 1)
#define WRAP_BORDER (BORDER == 3)

// For a zero it gives the nearest sample: reading that is cheaper than a branch.
INLINE idx index_within(idx i, idx length)
{
#if ZERO_BORDER || CLAMP_BORDER
  return clamp(i, (idx)0, length - 1);
#else
  if (i >= 0 && i < length)
    return i;
  idx const period = WRAP_BORDER ? length : max(2 * (length - 1), (idx)1);
  idx const phase = i % period + (i % period < 0 ? period : 0);
  return phase < length ? phase : period - phase;
#endif
}
