// A FIR filter of TAPS taps in direct form: y[k] = sum of taps[i] x[phase + k DECIMATION - i].
//
// Tap q DECIMATION + r meets only the inputs x[phase + m DECIMATION - r], its *branch* r. So the
// filter is a sum of undecimated ones, a branch each. A work-group makes TILE outputs: for each
// branch, and each CHUNK of its taps, it brings the inputs to local memory, and each item slides
// over them with RUN consecutive sums in registers. T is the value type.

#define TILE (GROUP_SIZE * RUN)
#define ORDER (TAPS - 1)

// Items read RUN apart, which one spare element in RUN keeps off each other's banks.
#define PADDED(i) ((i) + (i) / RUN)

INLINE T multiply_add(T tap, T x, T sum)
{
#if COMPLEX
  return sum + tap.x * x + tap.y * (T)(-x.y, x.x);
#else
  return sum + tap * x;
#endif
}

// Input i. Several groups read it, but one `owns` it: that one makes its stores.
INLINE T input(PARAMETERS, idx i, bool owns)
{
#if STREAMING
  if (i < 0 && i >= -ORDER && primed)
    return history[ORDER + i];
#endif
  if (i < 0 || i >= length)
    return 0;
  Values0 const values = evaluate0(ARGUMENTS, 0, i);
#if STREAMING
  if (owns)
  {
    store0(ARGUMENTS, 0, i, values);
    if (i >= length - ORDER)
      next_history[i - (length - ORDER)] = values.feed;
  }
#endif
  return values.feed;
}

// Adds `count` taps, at most RUN, to an item's sums. The first tap pairs sum k with x[RUN + k].
INLINE void add_taps(T* sums, T const* x, __global T const* branch_taps, int count)
{
#pragma unroll
  for (int q = 0; q < RUN; ++q)
    if (q < count)
    {
      T const tap = branch_taps[q * DECIMATION];
#pragma unroll
      for (int k = 0; k < RUN; ++k)
        sums[k] = multiply_add(tap, x[RUN + k - q], sums[k]);
    }
}

// Adds `count` taps, at most CHUNK. The first pairs sum k with element k of `mine`.
INLINE void add_chunk(T* sums, __local T const* mine, __global T const* branch_taps, int count)
{
  T x[2 * RUN];
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    x[k] = mine[k];
  for (int q = 0; q < count; q += RUN)
  {
    mine -= PADDED(RUN);
#pragma unroll
    for (int k = 0; k < RUN; ++k)
    {
      x[RUN + k] = x[k];
      x[k] = mine[k];
    }
    if (count - q >= RUN)
      add_taps(sums, x, branch_taps + q * DECIMATION, RUN);
    else
      add_taps(sums, x, branch_taps + q * DECIMATION, count - q);
  }
}

KERNEL fir(PARAMETERS)
{
  __local T tile[PADDED(CHUNK + TILE)];
  int const item = get_local_id(0);
  idx const first = (idx)get_group_id(0) * TILE;

#if STREAMING
  // An input shorter than the history leaves some of the old history in it.
  for (idx i = get_global_id(0); i < ORDER - length; i += get_global_size(0))
    next_history[i] = primed ? history[i + length] : (T)0;
#endif

  T sums[RUN];
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    sums[k] = 0;

  for (int branch = 0; branch < DECIMATION; ++branch)
  {
    int const branch_length = (TAPS - branch + DECIMATION - 1) / DECIMATION;
    // A branch with no taps still has inputs to own.
    for (int done = 0; done == 0 || done < branch_length; done += CHUNK)
    {
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int m = item; m < CHUNK + TILE; m += GROUP_SIZE)
        tile[PADDED(m)] = input(ARGUMENTS, phase + (first - done + m - CHUNK) * DECIMATION - branch,
                                done == 0 && m >= CHUNK);
      barrier(CLK_LOCAL_MEM_FENCE);
      add_chunk(sums, tile + PADDED(CHUNK + item * RUN), taps + done * DECIMATION + branch,
                min(branch_length - done, CHUNK));
    }
  }

  // Through local memory again, so that neighbouring items store neighbouring outputs.
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    tile[PADDED(item * RUN) + k] = sums[k];
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int k = 0; k < RUN; ++k)
  {
    int const m = item + k * GROUP_SIZE;
    if (first + m < outputs)
      store1(ARGUMENTS, 0, first + m, evaluate1(ARGUMENTS, 0, first + m, tile[PADDED(m)]));
  }
}
