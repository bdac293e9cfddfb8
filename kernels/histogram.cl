// Adds to `counts`, which start_counts.cl has set.

#if LOCAL_COUNTERS

typedef struct
{
  Values0 values[UNROLL];
  int count;
} Share;

// Past the last tile, it is empty.
INLINE Share share_of(PARAMETERS, idx tile)
{
  Share share;
  share.count = run_lane(ARGUMENTS, lane_in(ARGUMENTS, tile), share.values);
  return share;
}

// Each work-group counts in local memory, and adds to the totals at its end.
KERNEL histogram(PARAMETERS)
{
  __local int counters[LOCAL_COUNTERS];
  // A tile's loads are under way while the one before is counted.
  Share next = share_of(ARGUMENTS, get_group_id(0));
  clear_counters(ARGUMENTS, counters);
  for (idx tile = get_group_id(0); tile < tiles; tile += get_num_groups(0))
  {
    Share const share = next;
    next = share_of(ARGUMENTS, tile + get_num_groups(0));
    if (share.count == 0)
      continue;
#pragma unroll
    for (int k = 0; k < UNROLL; ++k)
    {
      int const bin = bin_of(ARGUMENTS, share.values[k].feed);
      count_in(ARGUMENTS, counters, k < share.count ? bin : bins);
    }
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
