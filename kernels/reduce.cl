// Each work-group reduces its share of the tiles to one partial result; the host folds those.
// The order is fixed, so a result repeats bit for bit. T is the value type.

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
#else
  Partial const none = {(T)(ALL ? -1 : 0)};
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

INLINE Partial one_value(Values0 values)
{
  Partial partial = no_values();
  partial.value = values.feed;
#if EXTREMUM
  partial.position = values.position;
#endif
  return partial;
}

// `partials` receives a position for each group and, `partial_slots` further on, the values.
KERNEL reduce(PARAMETERS)
{
  Partial mine = no_values();
  for (idx tile = get_group_id(0); tile < tiles; tile += get_num_groups(0))
  {
    Values0 values[UNROLL];
    int const count = run_lane(ARGUMENTS, lane_in(ARGUMENTS, tile), values);
#pragma unroll
    for (int k = 0; k < UNROLL; ++k)
      if (k < count)
        mine = combine(mine, one_value(values[k]));
  }

  __local Partial shared[GROUP_SIZE];
  int const item = get_local_id(0);
  shared[item] = mine;
  for (int width = GROUP_SIZE / 2; width > 0; width /= 2)
  {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < width)
      shared[item] = combine(shared[item], shared[item + width]);
  }

  if (item == 0)
  {
#if EXTREMUM
    partials[get_group_id(0)] = shared[0].position;
#else
    partials[get_group_id(0)] = 0;
#endif
    ((__global T*)(partials + partial_slots))[get_group_id(0)] = shared[0].value;
  }
}
