// Each work-group reduces its share of the tiles to one partial result; the host folds those.
// The order is fixed, so a result repeats bit for bit.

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
      {
        Partial next = one_value(values[k].feed);
#if EXTREMUM
        next.position = values[k].position;
#endif
        mine = combine(mine, next);
      }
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
