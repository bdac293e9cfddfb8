// The noise level around each cell of maps of `rows` x `columns`: see Cfar_core.
//
// A work-group brings a tile of GROUP_SIZE columns and RUN rows, with its margins, to local memory,
// and each item takes one column. No sum is ever subtracted from another: beside a strong target,
// the difference would be all rounding error.

#define TILE_ROWS (RUN + 2 * MARGIN_DOWN)
#define PITCH (GROUP_SIZE + 2 * MARGIN_ACROSS)
#define CELLS                                                                                      \
  ((2 * REACH_DOWN + 1) * (2 * REACH_ACROSS + 1) - (2 * GUARD_DOWN + 1) * (2 * GUARD_ACROSS + 1))

#if UNROLLS
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("unroll 1")
#endif

INLINE idx cell_for(idx i, idx size, bool const wraps)
{
  if (wraps)
    i += i < 0 ? size : i >= size ? -size : 0;
  return clamp(i, (idx)0, size - 1);
}

INLINE T input(PARAMETERS, idx first_line, idx row, idx column, bool const row_is_inside)
{
  idx const line = first_line + (row_is_inside ? row : cell_for(row, rows, WRAPS_DOWN));
  return evaluate0(ARGUMENTS, line, cell_for(column, columns, WRAPS_ACROSS)).feed;
}

INLINE void read_column(PARAMETERS, idx first_line, idx top, idx column, bool const rows_are_inside,
                        __local T* cells)
{
  UNROLLED
  for (int r = 0; r < TILE_ROWS; ++r)
    cells[r * PITCH] = input(ARGUMENTS, first_line, top + r, column, rows_are_inside);
}

// Each item reads a column, and all share the fringe to the right of those. An item with no cell
// of the fringe reads one of its own again: behind a branch, a load would wait for all the others.
INLINE void read_tile(PARAMETERS, idx first_line, idx top, idx left, __local T* tile)
{
  int const item = get_local_id(0);
#if MARGIN_ACROSS
  uint const width = 2 * MARGIN_ACROSS;
#pragma unroll 4
  for (uint done = 0; done < TILE_ROWS * width; done += GROUP_SIZE)
  {
    uint const m = done + item;
    int const r = m < TILE_ROWS * width ? m / width : 0;
    int const c = m < TILE_ROWS * width ? GROUP_SIZE + m % width : item;
    tile[r * PITCH + c] = input(ARGUMENTS, first_line, top + r, left + c, false);
  }
#endif
  if (top >= 0 && top + TILE_ROWS <= rows)
    read_column(ARGUMENTS, first_line, top, left + item, true, tile + item);
  else
    read_column(ARGUMENTS, first_line, top, left + item, false, tile + item);
}

INLINE bool is_tested(idx i, idx size, int const reach, bool const wraps)
{
  return wraps || (i >= reach && i < size - reach);
}

#if RANKED

#define FOR_EACH_TRAINING_CELL(statement)                                                          \
  for (int r = -REACH_DOWN; r <= REACH_DOWN; ++r)                                                  \
    UNROLLED for (int c = -REACH_ACROSS; c <= REACH_ACROSS; ++c)                                   \
    {                                                                                              \
      T const cell = centre[r * PITCH + c];                                                        \
      if (abs(r) > GUARD_DOWN || abs(c) > GUARD_ACROSS)                                            \
        statement;                                                                                 \
    }

// Counting tells a miss, so only the hits pay for the search: one count for each bit of the key.
INLINE T ranked_noise(PARAMETERS, __local T const* centre)
{
#if SCREENS
  int exceeded = 0;
  FOR_EACH_TRAINING_CELL(exceeded += *centre > factor * cell)
  if (exceeded < rank)
    return INFINITY;
#endif
  Key key = 0;
#pragma unroll 1
  for (Key bit = SIGN_BIT; bit != 0; bit >>= 1)
  {
    int below = 0;
    FOR_EACH_TRAINING_CELL(below += key_of(cell) < (key | bit))
    key |= below < rank ? bit : 0;
  }
  return value_of(key);
}

INLINE void find_noise(PARAMETERS, __local T const* centre, T* noise)
{
#pragma unroll 1
  for (int k = 0; k < RUN; ++k)
    noise[k] = ranked_noise(ARGUMENTS, centre + k * PITCH);
}

#else

#if GREATER_HALF
typedef C Sum;
#define HALVES(before, after) (C)(before, after)
#define MEAN(sum) ((isnan(sum.x) || sum.x > sum.y ? sum.x : sum.y) * ((T)2 / CELLS))
#else
typedef T Sum;
#define HALVES(before, after) ((before) + (after))
#define MEAN(sum) (sum * ((T)1 / CELLS))
#endif

// Each row of the tile is added up once, for all the windows that it is in.
INLINE void find_noise(PARAMETERS, __local T const* centre, T* noise)
{
  Sum sums[RUN] = {0};
  UNROLLED
  for (int r = -REACH_DOWN; r < RUN + REACH_DOWN; ++r)
  {
    __local T const* const row = centre + r * PITCH;
    Sum flanks = 0;
#pragma unroll 16
    for (int c = GUARD_ACROSS + 1; c <= REACH_ACROSS; ++c)
      flanks += HALVES(row[-c], row[c]);
    Sum sides = flanks;
#pragma unroll 16
    for (int c = 1; c <= GUARD_ACROSS; ++c)
      sides += HALVES(row[-c], row[c]);
    Sum const above = sides + HALVES(*row, -(T)0);
    Sum const below = sides + HALVES(-(T)0, *row);
#pragma unroll
    for (int k = 0; k < RUN; ++k)
      if (abs(r - k) <= REACH_DOWN)
        sums[k] += abs(r - k) <= GUARD_DOWN ? flanks : r < k ? above : below;
  }
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    noise[k] = MEAN(sums[k]);
}

#endif

#if LISTS
INLINE bool is_peak(__local T const* centre)
{
  bool peak = true;
  for (int r = -PEAK_DOWN; r <= PEAK_DOWN; ++r)
    for (int c = -PEAK_ACROSS; c <= PEAK_ACROSS; ++c)
      peak &= !(centre[r * PITCH + c] > *centre);
  return peak;
}

INLINE void add_hit(PARAMETERS, long number, T power, T noise)
{
  long const slot = atomic_inc((__global uint*)hits);
  if (slot >= capacity)
    return;
  __global long* const entry = hits + 1 + ENTRY_SIZE * slot;
  entry[0] = number;
  *(__global T*)(entry + 1) = power;
  *(__global T*)(entry + 2) = noise;
}
#endif

KERNEL cfar(PARAMETERS)
{
  __local T tile[TILE_ROWS * PITCH];
  idx const band = (idx)get_group_id(0) / tiles_across;
  idx const first_line = band / tiles_down * rows;
  idx const top = band % tiles_down * RUN;
  idx const left = (idx)get_group_id(0) % tiles_across * GROUP_SIZE;

  read_tile(ARGUMENTS, first_line, top - MARGIN_DOWN, left - MARGIN_ACROSS, tile);
  barrier(CLK_LOCAL_MEM_FENCE);

  idx const column = left + (idx)get_local_id(0);
  if (column >= columns)
    return;
  __local T const* const centre = tile + MARGIN_DOWN * PITCH + MARGIN_ACROSS + get_local_id(0);
  T noise[RUN];
  find_noise(ARGUMENTS, centre, noise);

#pragma unroll
  for (int k = 0; k < RUN; ++k)
    if (top + k < rows)
    {
      T const power = centre[k * PITCH];
      bool counts = is_tested(top + k, rows, REACH_DOWN, WRAPS_DOWN) &&
                    is_tested(column, columns, REACH_ACROSS, WRAPS_ACROSS);
#if SCREENS
      counts &= power > factor * noise[k];
#endif
      idx const line = first_line + top + k;
#if LISTS
      if (!(power >= 0 && power <= greatest_power) || (counts && is_peak(centre + k * PITCH)))
        add_hit(ARGUMENTS, (long)line * columns + column, power, noise[k]);
#else
      store1(ARGUMENTS, line, column,
             evaluate1(ARGUMENTS, line, column, counts ? noise[k] : INFINITY));
#endif
    }
}
