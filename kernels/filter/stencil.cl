// A 2-D convolution of TAPS_DOWN x TAPS_ACROSS taps. T is the value type.
//
// A work-group makes a tile of outputs, LANES wide, in which an item has RUN of one column. As in
// fir.cl, a decimating filter is a sum of undecimated ones, its branches, and a long one is taken a
// chunk of taps at a time. For each chunk, the group brings the inputs to local memory.

#define SUBGROUPS (GROUP_SIZE / LANES)
#define HEIGHT (SUBGROUPS * RUN)
#define TILE_ROWS (HEIGHT + CHUNK_DOWN - 1)
#define TILE_COLUMNS (LANES + CHUNK_ACROSS - 1)
#define WINDOW (RUN + CHUNK_DOWN - 1)

// The tile lies column by column. An odd PITCH keeps neighbouring columns off each other's banks.
#define PITCH (TILE_ROWS | 1)
#define FRINGE (TILE_ROWS * (CHUNK_ACROSS - 1))
#define SPARE ((GROUP_SIZE - FRINGE % GROUP_SIZE) % GROUP_SIZE)

// Along one axis: `count` taps, from `first` on, a decimation apart.
typedef struct
{
  int first;
  int count;
} Chunk;

INLINE int lane(void) { return SUBGROUPS == 1 ? get_local_id(0) : get_local_id(0) % LANES; }
INLINE int subgroup(void) { return SUBGROUPS == 1 ? 0 : get_local_id(0) / LANES; }

INLINE int chunk_count(int taps, idx decimation, int size)
{
  return min((idx)taps, decimation) * (((taps - 1) / decimation + size) / size);
}

// Some of the last may be empty.
INLINE Chunk chunk_at(int n, int taps, idx decimation, int size)
{
  int const branches = min((idx)taps, decimation);
  int const first = n % branches + n / branches * size * decimation;
  Chunk const chunk = {first, min((idx)size, (taps - first + decimation - 1) / decimation)};
  return chunk;
}

DEFINE_MULTIPLY_ADD(T)

// The input, with its border.
INLINE T input(PARAMETERS, idx row, idx column, bool known_inside)
{
  if (known_inside)
    return evaluate0(ARGUMENTS, row, column).feed;
  idx const inner_row = index_within(row, rows);
  idx const inner_column = index_within(column, columns);
  T const value = evaluate0(ARGUMENTS, inner_row, inner_column).feed;
  return !ZERO_BORDER || (row == inner_row && column == inner_column) ? value : (T)0;
}

// Each lane reads a column, and all share the fringe to the right of those. Items with no element
// of the fringe put one in a spare slot after the tile: behind a branch, a load would wait for all
// the others.
INLINE void read_tile(PARAMETERS, idx top, idx left, bool known_inside, __local T* tile)
{
#if CHUNK_ACROSS > 1
#pragma unroll 4
  for (int done = 0; done < FRINGE; done += GROUP_SIZE)
  {
    uint const m = done + get_local_id(0);
    int const r = m / (CHUNK_ACROSS - 1);
    int const c = LANES + m % (CHUNK_ACROSS - 1);
    tile[m < FRINGE ? c * PITCH + r : TILE_COLUMNS * PITCH + m - FRINGE] =
        input(ARGUMENTS, top + min(r, TILE_ROWS - 1) * (idx)DECIMATION_DOWN,
              left + c * (idx)DECIMATION_ACROSS, known_inside);
  }
#endif
#pragma unroll
  for (int done = 0; done < TILE_ROWS; done += SUBGROUPS)
  {
    int const r = done + subgroup();
    if (r < TILE_ROWS)
      tile[lane() * PITCH + r] = input(ARGUMENTS, top + r * (idx)DECIMATION_DOWN,
                                       left + lane() * (idx)DECIMATION_ACROSS, known_inside);
  }
}

// Adds the column of taps at `place`. A short one is not padded with zeros, which would spread a
// NaN.
INLINE void add_column(PARAMETERS, T* sums, T const* window, idx place, Chunk down)
{
#pragma unroll
  for (int u = 0; u < CHUNK_DOWN; ++u)
    if (u < down.count)
    {
      T const tap =
          taps[place + FIRST_TAP_DOWN + (down.first + u * (idx)DECIMATION_DOWN) * TAP_STRIDE_DOWN];
#pragma unroll
      for (int k = 0; k < RUN; ++k)
        sums[k] = multiply_add(tap, window[k + CHUNK_DOWN - 1 - u], sums[k]);
    }
}

// `inputs` is the item's window for the chunk's first column of taps. A separable kernel is applied
// along the rows first, and then down the one column that results.
INLINE void add_chunk(PARAMETERS, T* sums, __local T const* inputs, Chunk down, Chunk across)
{
  T window[WINDOW] = {0};
#pragma unroll 1
  for (int v = 0; v < across.count; ++v)
  {
    idx const place =
        FIRST_TAP_ACROSS + (across.first + v * (idx)DECIMATION_ACROSS) * TAP_STRIDE_ACROSS;
#pragma unroll
    for (int r = 0; r < WINDOW; ++r)
    {
      T const x = inputs[r - v * PITCH];
      window[r] = SEPARABLE ? multiply_add(taps[place], x, window[r]) : x;
    }
    if (!SEPARABLE)
      add_column(ARGUMENTS, sums, window, place, down);
  }
  if (SEPARABLE && across.count > 0)
    add_column(ARGUMENTS, sums, window, 0, down);
}

INLINE void write_run(PARAMETERS, idx row, idx column, T const* totals)
{
  if (row >= output_rows || column >= output_columns)
    return;
  Values1 values[RUN];
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    values[k] = evaluate1(ARGUMENTS, min(row + k, output_rows - 1), column, totals[k]);
  if (row + RUN <= output_rows)
  {
#pragma unroll
    for (int k = 0; k < RUN; ++k)
      store1(ARGUMENTS, row + k, column, values[k]);
    return;
  }
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    if (row + k < output_rows)
      store1(ARGUMENTS, row + k, column, values[k]);
}

KERNEL stencil(PARAMETERS)
{
  __local T tile[TILE_COLUMNS * PITCH + SPARE];
  idx const number = get_group_id(0);
  idx const first_row = number / tiles_across * HEIGHT;
  idx const first_column = number % tiles_across * LANES;

  int const chunks_across = chunk_count(TAPS_ACROSS, DECIMATION_ACROSS, CHUNK_ACROSS);
  int const chunks = chunk_count(TAPS_DOWN, DECIMATION_DOWN, CHUNK_DOWN) * chunks_across;
  T totals[RUN] = {0};
#pragma unroll 1
  for (int n = 0; n < chunks; ++n)
  {
    Chunk const down = chunk_at(n / chunks_across, TAPS_DOWN, DECIMATION_DOWN, CHUNK_DOWN);
    Chunk const across = chunk_at(n % chunks_across, TAPS_ACROSS, DECIMATION_ACROSS, CHUNK_ACROSS);
    idx const top = phase0 - down.first + (first_row - (CHUNK_DOWN - 1)) * DECIMATION_DOWN;
    idx const left =
        phase1 - across.first + (first_column - (CHUNK_ACROSS - 1)) * DECIMATION_ACROSS;

    if (chunks > 1)
      barrier(CLK_LOCAL_MEM_FENCE);
    if (top >= 0 && top + (TILE_ROWS - 1) * (idx)DECIMATION_DOWN < rows && left >= 0 &&
        left + (TILE_COLUMNS - 1) * (idx)DECIMATION_ACROSS < columns)
      read_tile(ARGUMENTS, top, left, true, tile);
    else
      read_tile(ARGUMENTS, top, left, false, tile);
    barrier(CLK_LOCAL_MEM_FENCE);

    // Each chunk has sums of its own, so that a large kernel stays accurate.
    T sums[RUN] = {0};
    add_chunk(ARGUMENTS, sums, tile + (lane() + CHUNK_ACROSS - 1) * PITCH + subgroup() * RUN, down,
              across);
#pragma unroll
    for (int k = 0; k < RUN; ++k)
      totals[k] = chunks == 1 ? sums[k] : totals[k] + sums[k];
  }
  write_run(ARGUMENTS, first_row + subgroup() * RUN, first_column + lane(), totals);
}
