// Adds to the `counts` of each tile of a matrix, which start_counts.cl has set. A tile is shared by
// `parts` work-groups.

INLINE idx edge_of(idx tile, idx tiles, idx length) { return (long)tile * length / tiles; }

KERNEL tile_histogram(PARAMETERS)
{
  idx const tile = get_group_id(0) / parts;
  idx const top = edge_of(tile / tiles_across, tiles_down, rows);
  idx const left = edge_of(tile % tiles_across, tiles_across, columns);
  idx const height = edge_of(tile / tiles_across + 1, tiles_down, rows) - top;
  idx const width = edge_of(tile % tiles_across + 1, tiles_across, columns) - left;
  __global int* const totals = counts + tile * bins;
#if LOCAL_COUNTERS
  __local int counters[LOCAL_COUNTERS];
  clear_counters(ARGUMENTS, counters);
#endif

  for (idx n = get_group_id(0) % parts * GROUP_SIZE + get_local_id(0); n < height * width;
       n += parts * GROUP_SIZE)
  {
    Values0 const values = evaluate0(ARGUMENTS, top + n / width, left + n % width);
    store0(ARGUMENTS, top + n / width, left + n % width, values);
    int const bin = bin_of(ARGUMENTS, values.feed);
#if LOCAL_COUNTERS
    count_in(ARGUMENTS, counters, bin);
#else
    if (bin != bins)
      atomic_inc(totals + bin);
#endif
  }

#if LOCAL_COUNTERS
  add_counters(ARGUMENTS, counters, totals);
#endif
}
