// The noise level of a window in a tile, by each rule. An int2 counts the training cells of the
// window's two halves.
//
// No sum is ever subtracted from another: beside a strong target, the difference would be all
// rounding error.

#define HALF_CELLS(across)                                                                         \
  ((2 * REACH_DOWN + 1) * (across) - (2 * GUARD_DOWN + 1) * min((int)(across), GUARD_ACROSS) +     \
   REACH_DOWN - GUARD_DOWN)

#define FOR_EACH_TRAINING_CELL(statement)                                                          \
  for (int r = -REACH_DOWN; r <= REACH_DOWN; ++r)                                                  \
    UNROLLED for (int c = -REACH_ACROSS; c <= REACH_ACROSS; ++c)                                   \
    {                                                                                              \
      T const cell = centre[r * PITCH + c];                                                        \
      if (abs(r) > GUARD_DOWN || abs(c) > GUARD_ACROSS)                                            \
        statement;                                                                                 \
    }

INLINE int2 cells_in_map(PARAMETERS, idx column)
{
  int const before = RANGE_WRAPS ? REACH_ACROSS : min(column, (idx)REACH_ACROSS);
  int const after = RANGE_WRAPS ? REACH_ACROSS : min(columns - 1 - column, (idx)REACH_ACROSS);
  return (int2)(HALF_CELLS(before), HALF_CELLS(after));
}

// Counts and adds up the training cells that are finite, one by one.
INLINE int2 finite_cells(PARAMETERS, __local T const* centre, idx column, C* sums)
{
  int2 cells = 0;
  *sums = 0;
#pragma unroll 1
  for (int c = -REACH_ACROSS; c <= REACH_ACROSS; ++c)
#pragma unroll 1
    for (int r = -REACH_DOWN; r <= REACH_DOWN; ++r)
    {
      T const cell = centre[r * PITCH + c];
      if ((abs(r) > GUARD_DOWN || abs(c) > GUARD_ACROSS) && is_in_map(ARGUMENTS, column + c) &&
          isfinite(cell))
      {
        bool const is_before = c < 0 || (c == 0 && r < 0);
        cells += (int2)(is_before, !is_before);
        *sums += is_before ? (C)(cell, 0) : (C)(0, cell);
      }
    }
  return cells;
}

#if RANKED

// Counting tells a miss, so only the hits pay for the search: one count for each bit of the key.
INLINE T ranked_noise(PARAMETERS, __local T const* centre, int2 cells, T threshold)
{
  int const rank = ((cells.x + cells.y) * quantile + UINT_MAX) >> 32;
  if (rank == 0)
    return INFINITY;
#if SCREENS
  int exceeded = 0;
  FOR_EACH_TRAINING_CELL(exceeded += *centre > threshold * cell)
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

#else

#if COMPARES_HALVES
typedef C Sum;
#define HALVES(before, after) (C)(before, after)
#define TOTAL(sum) (sum.x + sum.y)
// The mean of an empty half is NaN, which both functions pass over.
#if SMALLER_HALF
#define CHOOSE fmin
#else
#define CHOOSE fmax
#endif
#define MEAN(sum, cells) CHOOSE(sum.x*((T)1 / cells.x), sum.y*((T)1 / cells.y))
#else
typedef T Sum;
#define HALVES(before, after) ((before) + (after))
#define TOTAL(sum) (sum)
#define MEAN(sum, cells) (sum * ((T)1 / (cells.x + cells.y)))
#endif

// The sums of RUN windows, one below the other. Each row of the tile is added up once, for all the
// windows that it is in. Returns whether the sums are finite, and so the cells.
INLINE bool sum_windows(__local T const* centre, Sum* sums)
{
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
  Sum all = sums[0];
#pragma unroll
  for (int k = 1; k < RUN; ++k)
    all += sums[k];
  return isfinite(TOTAL(all));
}

INLINE T mean_noise(C sums, int2 cells)
{
  Sum const sum = HALVES(sums.x, sums.y);
  return cells.x + cells.y == 0 ? INFINITY : MEAN(sum, cells);
}

#endif
