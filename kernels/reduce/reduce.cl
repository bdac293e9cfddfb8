// Each work-group reduces its share of the tiles to one partial result; the host folds those.
// The order is fixed, so a result repeats bit for bit.

// Only a sum minds that the values from `count` on repeat the first.
INLINE Partial add_lane(Partial mine, Values0 const* values, int count)
{
#if EXTREMUM
  // Positions rise within a lane, so a tie never wins, unless it steps down a tensor's lines.
  Partial best = {values[0].feed, values[0].position};
#pragma unroll
  for (int k = 1; k < UNROLL; ++k)
  {
    Partial const next = {values[k].feed, values[k].position};
    if (SHORT_LINES && RANK > 2)
      best = combine(best, next);
    else if (improves(next.value, best.value))
      best = next;
  }
  return combine(mine, best);
#elif ALL || ANY
#pragma unroll
  for (int k = 0; k < UNROLL; ++k)
    mine = combine(mine, one_value(values[k].feed));
  return mine;
#else
  T terms[UNROLL];
#pragma unroll
  for (int k = 0; k < UNROLL; ++k)
    terms[k] = k < count ? values[k].feed : (T)0;
  return combine(mine, pairwise_sum(terms));
#endif
}

// `partials` receives a position for each group and, `partial_slots` further on, the values.
KERNEL reduce(PARAMETERS)
{
  Partial mine = no_values();
  for (idx tile = get_group_id(0); tile < tiles; tile += get_num_groups(0))
  {
    Values0 values[UNROLL];
    int const count = run_lane(ARGUMENTS, lane_in(ARGUMENTS, tile), values);
    if (count != 0)
      mine = add_lane(mine, values, count);
  }

  __local Partial shared[GROUP_SIZE];
  mine = combine_lanes(mine, shared, GROUP_SIZE);
  if (get_local_id(0) == 0)
  {
#if EXTREMUM
    partials[get_group_id(0)] = mine.position;
#else
    partials[get_group_id(0)] = 0;
#endif
    ((__global T*)(partials + partial_slots))[get_group_id(0)] = mine.value;
  }
}
