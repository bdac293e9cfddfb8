// Solves a batch of systems, given a method's `factorise` and `unscaled`. A group takes MATRICES of
// them. All its items meet every barrier, whatever becomes of their own system.

#define MATRICES (GROUP_SIZE / LANES)

// Leaves in each right side's row the conjugate of x, still to be divided by the diagonal.
INLINE void substitute_back(Workspace space, int lane)
{
#pragma unroll 1
  for (int k = COLUMNS - 1; k > 0; --k)
  {
    for (int n = lane; n < SIDES * COLUMNS; n += LANES)
    {
      int const row = COLUMNS + n / COLUMNS;
      int const i = n % COLUMNS;
      if (i < k)
      {
        T const known = space[place(row, k)] * real_part(space[INVERSES + k]);
        space[place(row, i)] = multiply_add(-known, space[place(k, i)], space[place(row, i)]);
      }
    }
    SHARE();
  }
}

INLINE T solution(Workspace space, int row, int side)
{
  T const x = conjugate(space[place(COLUMNS + side, row)]) * real_part(space[INVERSES + row]);
  return unscaled(space, x, row, side);
}

KERNEL solve(PARAMETERS)
{
  int const own = get_local_id(0) / LANES;
  int const lane = get_local_id(0) % LANES;
  idx const in_launch = get_group_id(0) * MATRICES + own;
  idx const matrix = first_matrix + in_launch;
#if IN_SCRATCH
  Workspace const space = scratch + in_launch * WORKSPACE_SIZE;
#else
  __local T spaces[MATRICES * WORKSPACE_SIZE];
  Workspace const space = spaces + own * WORKSPACE_SIZE;
#endif
  __local int failed[MATRICES];

  if (lane == 0)
    failed[own] = 0;
  // Items past the end of the batch solve its last system again, and store nothing.
  load_system(ARGUMENTS, space, min(matrix, batch - 1), lane);
  SHARE();
  factorise(ARGUMENTS, space, lane);
  substitute_back(space, lane);

  bool finite = true;
  for (int n = lane; n < COLUMNS * SIDES; n += LANES)
    finite &= is_finite(solution(space, n / SIDES, n % SIDES));
  if (!finite)
    atomic_or(&failed[own], 1);
  SHARE();

  if (matrix < batch)
  {
    bool const is_solved = failed[own] == 0;
    if (lane == 0)
      solved[matrix] = is_solved;
    for (int n = lane; n < COLUMNS * SIDES; n += LANES)
    {
      // Both stages split a line's number by the rows of A, unless X is a batch of VECTORS.
      idx const line = VECTORS ? matrix : matrix * ROWS + n / SIDES;
      int const i = VECTORS ? n : n % SIDES;
      T const x = is_solved ? solution(space, n / SIDES, n % SIDES) : from_real(0);
      store1(ARGUMENTS, line, i, evaluate1(ARGUMENTS, line, i, x));
    }
  }
}
