// Adds to `counts`, which start_counts.cl has set.

#if LOCAL_COUNTERS

INLINE void count_first(PARAMETERS, __local int* counters, Values0 const* values, int count)
{
#pragma unroll
  for (int k = 0; k < UNROLL; ++k)
  {
    int const bin = bin_of(ARGUMENTS, values[k].feed);
    count_in(ARGUMENTS, counters, k < count ? bin : bins);
  }
}

// Each work-group counts in local memory, and adds to the totals at its end.
KERNEL histogram(PARAMETERS)
{
  __local int counters[LOCAL_COUNTERS];
  // A tile's loads are under way while the one before is counted. Past the last, lanes are empty.
  Values0 next[UNROLL];
  int next_count = run_lane(ARGUMENTS, lane_in(ARGUMENTS, get_group_id(0)), next);
  clear_counters(ARGUMENTS, counters);
  for (idx tile = get_group_id(0); tile < tiles; tile += get_num_groups(0))
  {
    Values0 values[UNROLL];
    int const count = next_count;
#pragma unroll
    for (int k = 0; k < UNROLL; ++k)
      values[k] = next[k];
    next_count = run_lane(ARGUMENTS, lane_in(ARGUMENTS, tile + get_num_groups(0)), next);
    // With a constant count, the tests fold away.
    if (count == UNROLL)
      count_first(ARGUMENTS, counters, values, UNROLL);
    else if (count != 0)
      count_first(ARGUMENTS, counters, values, count);
  }
  add_counters(ARGUMENTS, counters, counts);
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
