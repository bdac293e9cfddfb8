// A map, some of whose loads run across its lines. A work-group fetches those down the columns of
// a HEIGHT x WIDTH tile into local memory, and does the rest of the stage along the tile's rows.
//
// Rows are counted in the dimension that those loads run along, so in a tensor they may be
// `lines_per_row` lines apart. Each index of the remaining dimensions has its own plane of tiles.

#define COLUMN_STEP (GROUP_SIZE / HEIGHT)
#define FETCHES (WIDTH / COLUMN_STEP)

// LANES items share a row and write it in one go, which memory takes best if it is not aligned.
#define PER_ROW (WIDTH / LANES)

typedef struct
{
  idx row;
  idx column;
  idx line_of_row0;
} Corner;

INLINE Corner corner_of(PARAMETERS, uint tile)
{
  uint const strip = tile / (uint)tiles_along;
  idx const column = (idx)(tile % (uint)tiles_along) * WIDTH;
#if RANK == 2
  Corner const corner = {(idx)strip * HEIGHT, column, 0};
#else
  uint const plane = strip / (uint)tiles_down;
  idx const outer = plane / (uint)lines_per_row;
  idx const inner = plane % (uint)lines_per_row;
  Corner const corner = {(idx)(strip % (uint)tiles_down) * HEIGHT, column,
                         outer * rows * lines_per_row + inner};
#endif
  return corner;
}

INLINE idx line_at(PARAMETERS, Corner corner, int row)
{
  return corner.line_of_row0 + (corner.row + row) * (RANK == 2 ? 1 : lines_per_row);
}

KERNEL transpose(PARAMETERS)
{
  // The padding spreads a row over the banks.
  __local Fetched tile[WIDTH][HEIGHT + 1];
  Corner const corner = corner_of(ARGUMENTS, get_group_id(0));
  int const height = min(rows - corner.row, (idx)HEIGHT);
  int const width = min(length - corner.column, (idx)WIDTH);
  uint const item = get_local_id(0);

  // Past the last column, one within the tile is read again: that is cheaper than a branch.
  int const fetched_row = item % HEIGHT;
  if (fetched_row < height)
  {
    int const first = item / HEIGHT;
    Fetched fetched[FETCHES];
#pragma unroll
    for (int k = 0; k < FETCHES; ++k)
      fetched[k] = fetch(ARGUMENTS, line_at(ARGUMENTS, corner, fetched_row),
                         corner.column + min(first + k * COLUMN_STEP, width - 1));
#pragma unroll
    for (int k = 0; k < FETCHES; ++k)
      tile[first + k * COLUMN_STEP][fetched_row] = fetched[k];
  }
  // One item may store the element that another has fetched.
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  int const lane = item % LANES;
#pragma unroll 1
  for (int row = item / LANES; row < height && lane < width; row += GROUP_SIZE / LANES)
  {
    idx const line = line_at(ARGUMENTS, corner, row);
    Values0 values[PER_ROW];
#pragma unroll
    for (int k = 0; k < PER_ROW; ++k)
    {
      int const column = lane + (lane + k * LANES < width ? k * LANES : 0);
      values[k] = evaluate0(ARGUMENTS, line, corner.column + column, tile[column][row]);
    }
#pragma unroll
    for (int k = 0; k < PER_ROW; ++k)
      if (lane + k * LANES < width)
        store0(ARGUMENTS, line, corner.column + lane + k * LANES, values[k]);
  }
}
