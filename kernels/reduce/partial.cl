// Partial results of values of type T: an EXTREMUM, ALL or ANY of their bits, or else their sum.

typedef struct
{
  T value;
#if EXTREMUM
  idx position; // -1 until a value is seen
#elif COMPENSATED
  T excess; // what rounding has added to `value`
#endif
} Partial;

INLINE Partial no_values(void)
{
#if EXTREMUM
  Partial const none = {0, -1};
#elif COMPENSATED
  Partial const none = {(T)0, (T)0};
#elif ALL
  Partial const none = {(T)-1};
#else
  Partial const none = {(T)0};
#endif
  return none;
}

#if EXTREMUM
// NaN loses to any number.
INLINE bool improves(T candidate, T best)
{
  return (MAXIMUM ? candidate > best : candidate < best) ||
         (best != best && candidate == candidate);
}
#endif

INLINE Partial combine(Partial a, Partial b)
{
#if EXTREMUM
  bool const b_wins =
      improves(b.value, a.value) || (b.position < a.position && !improves(a.value, b.value));
  return a.position < 0 || (b.position >= 0 && b_wins) ? b : a;
#elif COMPENSATED
  // Kahan's sum. The correction of an infinite sum would be NaN.
  T const term = b.value - (a.excess + b.excess);
  T const sum = a.value + term;
  Partial const result = {sum, isfinite(sum) ? (sum - a.value) - term : (T)0};
  return result;
#elif ALL
  a.value &= b.value;
  return a;
#elif ANY
  a.value |= b.value;
  return a;
#else
  a.value += b.value;
  return a;
#endif
}

INLINE Partial one_value(T value)
{
  Partial partial = no_values();
  partial.value = value;
  return partial;
}

// Combines the partials of each `lanes` neighbouring items, pairwise. The first of them gets the
// result. Every item of the group must call this.
INLINE Partial combine_lanes(Partial mine, __local Partial* shared, int const lanes)
{
  int const item = get_local_id(0);
  shared[item] = mine;
  for (int width = lanes / 2; width > 0; width /= 2)
  {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item % lanes < width)
      shared[item] = combine(shared[item], shared[item + width]);
  }
  return shared[item];
}
