// Brings a tile of GROUP_SIZE columns and RUN rows of a map, with its margins, to local memory.

#define TILE_ROWS (RUN + 2 * MARGIN_DOWN)
#define PITCH (GROUP_SIZE + 2 * MARGIN_ACROSS)

#if UNROLLS
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("unroll 1")
#endif

// Stands for a cell that does not train. It adds nothing to a sum, or it ranks last.
#if RANKED
#define ABSENT NAN
#else
#define ABSENT 0
#endif

INLINE idx cell_for(idx i, idx size, bool const wraps)
{
  if (wraps)
    i += i < 0 ? size : i >= size ? -size : 0;
  return clamp(i, (idx)0, size - 1);
}

INLINE bool is_in_map(PARAMETERS, idx column)
{
  return RANGE_WRAPS || (column >= 0 && column < columns);
}

INLINE T input(PARAMETERS, idx first_line, idx row, idx column, bool const row_is_inside,
               bool* all_finite)
{
  idx const line = first_line + (row_is_inside ? row : cell_for(row, rows, true));
  T const cell = evaluate0(ARGUMENTS, line, cell_for(column, columns, RANGE_WRAPS)).feed;
  *all_finite &= isfinite(cell);
  bool const would_rank_first = RANKED && !LISTS && cell == -INFINITY;
  return is_in_map(ARGUMENTS, column) && !would_rank_first ? cell : ABSENT;
}

INLINE void read_column(PARAMETERS, idx first_line, idx top, idx column, bool const rows_are_inside,
                        __local T* cells, bool* all_finite)
{
  UNROLLED
  for (int r = 0; r < TILE_ROWS; ++r)
    cells[r * PITCH] = input(ARGUMENTS, first_line, top + r, column, rows_are_inside, all_finite);
}

// Each item reads a column, and all share the fringe to the right of those. An item with no cell
// of the fringe reads one of its own again: behind a branch, a load would wait for all the others.
// Returns whether the cells that this item read are finite.
INLINE bool read_tile(PARAMETERS, idx first_line, idx top, idx left, __local T* tile)
{
  int const item = get_local_id(0);
  bool all_finite = true;
#if MARGIN_ACROSS
  uint const width = 2 * MARGIN_ACROSS;
#pragma unroll 4
  for (uint done = 0; done < TILE_ROWS * width; done += GROUP_SIZE)
  {
    uint const m = done + item;
    int const r = m < TILE_ROWS * width ? m / width : 0;
    int const c = m < TILE_ROWS * width ? GROUP_SIZE + m % width : item;
    tile[r * PITCH + c] = input(ARGUMENTS, first_line, top + r, left + c, false, &all_finite);
  }
#endif
  if (top >= 0 && top + TILE_ROWS <= rows)
    read_column(ARGUMENTS, first_line, top, left + item, true, tile + item, &all_finite);
  else
    read_column(ARGUMENTS, first_line, top, left + item, false, tile + item, &all_finite);
  return all_finite;
}
