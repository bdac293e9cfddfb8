// How maps and reductions share out their elements. A work-group takes a tile of one or more
// lines. Its items lie side by side along a line, 2^lane_shift of them, and each takes UNROLL
// elements that far apart, so that every access is coalesced whatever the alignment.

typedef struct
{
  idx line;
  idx first;
  idx step;
} Lane;

INLINE Lane lane_in(PARAMETERS, idx tile)
{
  idx const item = get_local_id(0);
#if RANK == 1
  Lane const lane = {0, tile * (UNROLL * GROUP_SIZE) + item, GROUP_SIZE};
#else
  idx const step = (idx)1 << lane_shift;
  Lane const lane = {tile / tiles_per_line * (GROUP_SIZE >> lane_shift) + (item >> lane_shift),
                     tile % tiles_per_line * UNROLL * step + (item & (step - 1)), step};
#endif
  return lane;
}

// Runs pass 0 on the lane's elements, and returns how many it has.
INLINE int run_lane(PARAMETERS, Lane lane, Values0* values)
{
  if (lane.line >= lines || lane.first >= length)
    return 0;

  // Past the end, the first element is read again: that is cheaper than a branch.
#pragma unroll
  for (int k = 0; k < UNROLL; ++k)
  {
    idx const i = lane.first + k * lane.step;
    values[k] = evaluate0(ARGUMENTS, lane.line, i < length ? i : lane.first);
  }

  int count = 0;
#pragma unroll
  for (int k = 0; k < UNROLL; ++k)
  {
    idx const i = lane.first + k * lane.step;
    if (i < length)
    {
      store0(ARGUMENTS, lane.line, i, values[k]);
      ++count;
    }
  }
  return count;
}
