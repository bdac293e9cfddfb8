// The noise level around each cell of maps of `rows` x `columns`: see primitive::Cfar.
//
// A work-group takes a tile, and each item one column of it. Cells that are not finite are rare, so
// an item looks for them one by one only if a sum, or the reading of the tile, has shown one. A
// list refuses such a map, and never looks.

// The factor for a cell that has all the training cells that the map holds.
INLINE T threshold_at(PARAMETERS, idx row, idx column)
{
  T threshold = factor;
#if CORRECTS
  threshold *= corrections[by_column + min(column, max(head, column - skipped))];
#endif
#if CORRECTS_ROWS
  threshold *= corrections[by_row + row];
#endif
  return threshold;
}

INLINE int count_entry(int2 cells)
{
  int const fewer = min(cells.x, cells.y);
  if (SMALLER_HALF && fewer != 0)
    return 4 * fewer;
  return 2 * (cells.x + cells.y) + (COMPARES_HALVES && fewer == 0);
}

// What the factor is multiplied by if only some of those cells are finite.
INLINE T correction_for(PARAMETERS, int2 finite, int2 in_map)
{
#if CORRECTS
  if (any(finite != in_map))
    return corrections[count_entry(finite)] / corrections[count_entry(in_map)];
#endif
  return 1;
}

#if LISTS
INLINE bool is_peak(__local T const* centre)
{
  bool peak = true;
  for (int r = -PEAK_DOWN; r <= PEAK_DOWN; ++r)
    for (int c = -PEAK_ACROSS; c <= PEAK_ACROSS; ++c)
      peak &= !(centre[r * PITCH + c] > *centre);
  return peak;
}

INLINE void add_hit(PARAMETERS, long number, __local T const* centre, T noise)
{
  long const slot = atomic_inc((__global uint*)hits);
  if (slot >= capacity)
    return;
  __global long* const entry = hits + 1 + ENTRY_SIZE * slot;
  entry[0] = number;
  *(__global T*)(entry + 1) = *centre;
  *(__global T*)(entry + 2) = noise;
  __global float* const shoulders = (__global float*)(entry + 3);
  shoulders[0] = fmax(centre[-PEAK_DOWN * PITCH], centre[PEAK_DOWN * PITCH]) / *centre;
  shoulders[1] = fmax(centre[-PEAK_ACROSS], centre[PEAK_ACROSS]) / *centre;
}
#endif

INLINE void output(PARAMETERS, idx line, idx column, __local T const* centre, T noise, T threshold)
{
  T const power = *centre;
  bool const counts = !SCREENS || power > threshold * noise;
#if LISTS
  if (!(power >= 0 && power <= greatest_power) || (counts && is_peak(centre)))
    add_hit(ARGUMENTS, (long)line * columns + column, centre, noise);
#else
  store1(ARGUMENTS, line, column, evaluate1(ARGUMENTS, line, column, counts ? noise : INFINITY));
#endif
}

KERNEL cfar(PARAMETERS)
{
  __local T tile[TILE_ROWS * PITCH];
  idx const band = (idx)get_group_id(0) / tiles_across;
  idx const first_line = band / tiles_down * rows;
  idx const top = band % tiles_down * RUN;
  idx const left = (idx)get_group_id(0) % tiles_across * GROUP_SIZE;

#if RANKED && !LISTS
  __local int tile_has_gaps;
  if (get_local_id(0) == 0)
    tile_has_gaps = false;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!read_tile(ARGUMENTS, first_line, top - MARGIN_DOWN, left - MARGIN_ACROSS, tile))
    atomic_or(&tile_has_gaps, true);
  barrier(CLK_LOCAL_MEM_FENCE);
  bool const has_gaps = tile_has_gaps;
#else
  read_tile(ARGUMENTS, first_line, top - MARGIN_DOWN, left - MARGIN_ACROSS, tile);
  barrier(CLK_LOCAL_MEM_FENCE);
  bool const has_gaps = !LISTS;
#endif

  idx const column = left + (idx)get_local_id(0);
  if (column >= columns)
    return;
  __local T const* const first = tile + MARGIN_DOWN * PITCH + MARGIN_ACROSS + get_local_id(0);
  int2 const in_map = cells_in_map(ARGUMENTS, column);

#if !RANKED
  Sum sums[RUN] = {0};
  if (sum_windows(first, sums) || LISTS)
  {
    // The table is read before any store, behind which each load would wait.
    T thresholds[RUN];
#pragma unroll
    for (int k = 0; k < RUN; ++k)
      thresholds[k] = threshold_at(ARGUMENTS, min(top + k, rows - 1), column);
#pragma unroll
    for (int k = 0; k < RUN; ++k)
      if (top + k < rows)
        output(ARGUMENTS, first_line + top + k, column, first + k * PITCH, MEAN(sums[k], in_map),
               thresholds[k]);
    return;
  }
#endif

#pragma unroll 1
  for (int k = 0; k < RUN && top + k < rows; ++k)
  {
    __local T const* const centre = first + k * PITCH;
    C halves = 0;
    int2 const cells = has_gaps ? finite_cells(ARGUMENTS, centre, column, &halves) : in_map;
    T const threshold =
        threshold_at(ARGUMENTS, top + k, column) * correction_for(ARGUMENTS, cells, in_map);
#if RANKED
    T const noise = ranked_noise(ARGUMENTS, centre, cells, threshold);
#else
    T const noise = mean_noise(halves, cells);
#endif
    output(ARGUMENTS, first_line + top + k, column, centre, noise, threshold);
  }
}
