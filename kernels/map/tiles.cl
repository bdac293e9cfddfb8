// How maps and reductions share out their elements. A work-group takes a tile of one or more
// lines. Its items lie side by side along a line, 2^lane_shift of them, so that every access is
// coalesced whatever the alignment. Each takes UNROLL elements, a `step` apart: along its line, or
// down the lines if they are SHORT_LINES.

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
  idx const width = (idx)1 << lane_shift;
  idx const height = GROUP_SIZE >> lane_shift;
  Lane const lane = {
      tile / tiles_per_line * height * (SHORT_LINES ? UNROLL : 1) + (item >> lane_shift),
      tile % tiles_per_line * width * (SHORT_LINES ? 1 : UNROLL) + (item & (width - 1)),
      SHORT_LINES ? height : width};
#endif
  return lane;
}

// Where the lane's element k is.
INLINE idx line_of(Lane lane, int k) { return lane.line + (SHORT_LINES ? k * lane.step : 0); }
INLINE idx index_of(Lane lane, int k) { return lane.first + (SHORT_LINES ? 0 : k * lane.step); }

INLINE bool has_element(PARAMETERS, Lane lane, int k)
{
  return line_of(lane, k) < lines && index_of(lane, k) < length;
}

// Runs stage 0 on the lane's elements, and returns how many it has. If it has any, the rest of
// `values` repeats the first: that is cheaper than a branch.
INLINE int run_lane(PARAMETERS, Lane lane, Values0* values)
{
  if (!has_element(ARGUMENTS, lane, 0))
    return 0;

  int count = UNROLL;
  Fetched fetched[UNROLL];
  if (has_element(ARGUMENTS, lane, UNROLL - 1))
  {
#pragma unroll
    for (int k = 0; k < UNROLL; ++k)
      fetched[k] = fetch(ARGUMENTS, line_of(lane, k), index_of(lane, k));
  }
  else
  {
    count = 0;
#pragma unroll
    for (int k = 0; k < UNROLL; ++k)
    {
      count += has_element(ARGUMENTS, lane, k);
      int const n = k < count ? k : 0;
      fetched[k] = fetch(ARGUMENTS, line_of(lane, n), index_of(lane, n));
    }
  }

#pragma unroll
  for (int k = 0; k < UNROLL; ++k)
  {
    int const n = k < count ? k : 0;
    values[k] = evaluate0(ARGUMENTS, line_of(lane, n), index_of(lane, n), fetched[k]);
  }
#pragma unroll
  for (int k = 0; k < UNROLL; ++k)
    if (k < count)
      store0(ARGUMENTS, line_of(lane, k), index_of(lane, k), values[k]);
  return count;
}
