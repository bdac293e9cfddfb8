// Running sums along each line. LANES neighbouring items share a line, and walk it in steps in
// which each takes RUN consecutive elements.

// Returns the sum of `mine` over the lanes before this one, and sets `total` to that over all.
INLINE T sum_before(T mine, __local T* shared, T* total)
{
  int const item = get_local_id(0);
  int const lane = item % LANES;
  for (int reach = 1; reach < LANES; reach *= 2)
  {
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[item] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane >= reach)
      mine += shared[item - reach];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  shared[item] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  *total = shared[item - lane + LANES - 1];
  return lane == 0 ? (T)0 : shared[item - 1];
}

KERNEL scan(PARAMETERS)
{
  __local T shared[GROUP_SIZE];
  int const lane = get_local_id(0) % LANES;
  idx const line = (idx)get_group_id(0) * (GROUP_SIZE / LANES) + get_local_id(0) / LANES;
  // Items past the last line touch no memory, but must reach every barrier.
  idx const end = line < lines ? length : 0;

  Partial carried = no_values();
  for (idx step = 0; step < length; step += LANES * RUN)
  {
    idx const first = step + lane * RUN;
    T sums[RUN];
    T total = 0;
#pragma unroll
    for (int k = 0; k < RUN; ++k)
    {
      if (first + k < end)
      {
        Values0 const values = evaluate0(ARGUMENTS, line, first + k);
        store0(ARGUMENTS, line, first + k, values);
        total += values.feed;
      }
      sums[k] = total;
    }

    T const before = LANES > 1 ? sum_before(total, shared, &total) : (T)0;
#pragma unroll
    for (int k = 0; k < RUN; ++k)
      if (first + k < end)
        store1(ARGUMENTS, line, first + k,
               evaluate1(ARGUMENTS, line, first + k, carried.value + (before + sums[k])));
    carried = combine(carried, one_value(total));
  }
}
