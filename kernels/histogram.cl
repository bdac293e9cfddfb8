// Adds to `counts`, which start_counts.cl has set.

#if LOCAL_COUNTERS

// Each work-group counts in local memory, and adds to the totals at its end. A bin has 2^copy_shift
// counters there, so that neighbouring items seldom wait for each other. One more bin takes what is
// not counted, which saves a branch.
KERNEL histogram(PARAMETERS)
{
  __local int own[LOCAL_COUNTERS];
  int const item = get_local_id(0);
  int const copies = 1 << copy_shift;
  for (int n = item; n < (bins + 1) * copies; n += GROUP_SIZE)
    own[n] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  __local int* const mine = own + (item & (copies - 1));
  for (idx tile = get_group_id(0); tile < tiles; tile += get_num_groups(0))
  {
    Values0 values[UNROLL];
    int const count = run_lane(ARGUMENTS, lane_in(ARGUMENTS, tile), values);
    if (count == 0)
      continue;
#pragma unroll
    for (int k = 0; k < UNROLL; ++k)
    {
      int const bin = bin_of(ARGUMENTS, values[k].feed);
      atomic_inc(mine + (k < count ? bin : bins) * copies);
    }
  }

  barrier(CLK_LOCAL_MEM_FENCE);
  for (int bin = item; bin < bins; bin += GROUP_SIZE)
  {
    // Each item starts at another copy, and so in another bank.
    int total = 0;
    for (int n = 0; n < copies; ++n)
      total += own[bin * copies + ((item + n) & (copies - 1))];
    if (total != 0)
      atomic_add(counts + bin, total);
  }
}

#else

// The bins do not fit in local memory. An item adds a run of values in one bin at once, so that the
// whole device does not queue for one crowded bin.
KERNEL histogram(PARAMETERS)
{
  int bin = bins;
  int run = 0;
  for (idx tile = get_group_id(0); tile < tiles; tile += get_num_groups(0))
  {
    Values0 values[UNROLL];
    int const count = run_lane(ARGUMENTS, lane_in(ARGUMENTS, tile), values);
#pragma unroll
    for (int k = 0; k < UNROLL; ++k)
      if (k < count)
      {
        int const next = bin_of(ARGUMENTS, values[k].feed);
        if (next != bin && bin != bins)
          atomic_add(counts + bin, run);
        run = next == bin ? run + 1 : 1;
        bin = next;
      }
  }
  if (bin != bins)
    atomic_add(counts + bin, run);
}

#endif
