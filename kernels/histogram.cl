// Each work-group counts in bins of its own, and adds them to the totals at its end.
// LOCAL_BINS is 0 if they do not fit in local memory.

KERNEL histogram(PARAMETERS)
{
#if LOCAL_BINS
  __local int own[LOCAL_BINS];
  for (int bin = get_local_id(0); bin < bins; bin += GROUP_SIZE)
    own[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#else
  __global int* const own = counts;
#endif

  for (idx tile = get_group_id(0); tile < tiles; tile += get_num_groups(0))
  {
    Values0 values[UNROLL];
    int const count = run_lane(ARGUMENTS, lane_in(ARGUMENTS, tile), values);
#pragma unroll
    for (int k = 0; k < UNROLL; ++k)
      if (k < count && values[k].feed >= 0)
        atomic_inc(own + values[k].feed);
  }

#if LOCAL_BINS
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int bin = get_local_id(0); bin < bins; bin += GROUP_SIZE)
    if (own[bin] != 0)
      atomic_add(counts + bin, own[bin]);
#endif
}
