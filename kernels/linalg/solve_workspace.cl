// What the batched solvers share. LANES neighbouring items solve one system, in a workspace that is
// in local memory or IN_SCRATCH. A method leaves these at its start, and may use the rest:
//
//   the factor    L, with L herm(L) equal to A or to herm(A) A. Under it is a row for each right
//                 side: the conjugate of the y that has herm(L) x = y.
//   the inverses  1 / L(k, k), or NaN for a pivot that fails, which then shows in the solution.

#define WIDTH (COLUMNS + SIDES)
#define INVERSES FACTOR_SIZE

#if LANES == 1
#define SHARE()
#else
#define SHARE() barrier(CLK_LOCAL_MEM_FENCE | (IN_SCRATCH ? CLK_GLOBAL_MEM_FENCE : 0))
#endif

#if IN_SCRATCH
typedef __global T* Workspace;

// By columns, so that the items of neighbouring rows share cache lines.
INLINE int place(int row, int column) { return column * WIDTH + row; }
#else
typedef __local T* Workspace;

// Packed by rows. The triangular numbers of an aligned run of 2^n rows all differ modulo 2^n, so a
// column has no more bank conflicts than a row.
INLINE int place(int row, int column)
{
  int const above = min(row, COLUMNS);
  return (above * (above + 1) >> 1) + (row - above) * (COLUMNS | 1) + column;
}
#endif

// See ir/numerics/pivots.hpp.
INLINE R inverse_root(PARAMETERS, R pivot, R before)
{
  return pivot > tolerance * fabs(before) ? 1 / sqrt(pivot) : NAN;
}

// The method's: copies an entry of A, or one of B as a further column, into the workspace.
INLINE void put(Workspace space, Entry entry, T value);

INLINE void load_system(PARAMETERS, Workspace space, idx matrix, int lane)
{
#pragma unroll 1
  for (int first = lane; first < ROWS * COLUMNS; first += UNROLL * LANES)
  {
    // An unwanted entry repeats a wanted one, so that no branch keeps the loads from overlapping.
    T values[UNROLL];
#pragma unroll
    for (int k = 0; k < UNROLL; ++k)
    {
      Entry const entry = nth_entry(min(first + k * LANES, ROWS * COLUMNS - 1));
      int const column = LOWER_ONLY ? min(entry.column, entry.row) : entry.column;
      values[k] = evaluate0(ARGUMENTS, matrix * ROWS + entry.row, column).feed;
    }
#pragma unroll
    for (int k = 0; k < UNROLL; ++k)
    {
      Entry const entry = nth_entry(first + k * LANES);
      if (first + k * LANES < ROWS * COLUMNS && (!LOWER_ONLY || entry.column <= entry.row))
        put(space, entry, values[k]);
    }
  }

  for (int n = lane; n < ROWS * SIDES; n += LANES)
  {
    Entry const entry = {n / SIDES, COLUMNS + n % SIDES};
    put(space, entry,
        right_sides[right_offset + matrix * right_stride0 + entry.row * right_stride1 +
                    n % SIDES * right_stride2]);
  }
}
