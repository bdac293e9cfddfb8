// A work-group's own counts, in local memory. A bin has 2^copy_shift counters, so that neighbouring
// items seldom wait for each other. One more bin takes what is not counted, which saves a branch.

INLINE void clear_counters(PARAMETERS, __local int* counters)
{
  for (int n = get_local_id(0); n < (bins + 1) << copy_shift; n += GROUP_SIZE)
    counters[n] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void count_in(PARAMETERS, __local int* counters, int bin)
{
  int const copies = 1 << copy_shift;
  atomic_inc(counters + ((int)get_local_id(0) & (copies - 1)) + bin * copies);
}

INLINE void add_counters(PARAMETERS, __local int const* counters, __global int* totals)
{
  int const item = get_local_id(0);
  int const copies = 1 << copy_shift;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int bin = item; bin < bins; bin += GROUP_SIZE)
  {
    // Each item starts at another copy, and so in another bank.
    int total = 0;
    for (int n = 0; n < copies; ++n)
      total += counters[bin * copies + ((item + n) & (copies - 1))];
    if (total != 0)
      atomic_add(totals + bin, total);
  }
}
