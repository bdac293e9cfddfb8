// One work-group folds the partial results of reduce.cl, and leaves the value on the device.

KERNEL fold_partials(PARAMETERS)
{
  Partial mine = no_values();
  for (idx group = get_local_id(0); group < groups; group += GROUP_SIZE)
  {
    Partial next = one_value(((__global T*)(partials + partial_slots))[group]);
#if EXTREMUM
    next.position = partials[group];
#endif
    mine = combine(mine, next);
  }

  __local Partial shared[GROUP_SIZE];
  mine = combine_lanes(mine, shared, GROUP_SIZE);
  if (get_local_id(0) == 0)
    output[output_offset] = mine.value;
}
