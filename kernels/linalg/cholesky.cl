// Cholesky's method in place, a column for each barrier. The right sides are just further rows.

INLINE void put(Workspace space, Entry entry, T value)
{
  if (entry.column < COLUMNS)
    space[place(entry.row, entry.column)] = value;
  else
    space[place(entry.column, entry.row)] = conjugate(value);
}

INLINE void factorise(PARAMETERS, Workspace space, int lane)
{
#pragma unroll 1
  for (int k = 0; k < COLUMNS; ++k)
  {
    // A row keeps its lane. Each item reads row k anyway, so it finds the pivot for itself.
#pragma unroll 1
    for (int i = k + 1 + ((lane - k - 1) & (LANES - 1)); i < WIDTH; i += LANES)
    {
      R const diagonal = real_part(space[place(k, k)]);
      R pivot = diagonal;
      T rest = space[place(i, k)];
#pragma unroll 4
      for (int j = 0; j < k; ++j)
      {
        T const above = space[place(k, j)];
        rest = multiply_add(-conjugate(above), space[place(i, j)], rest);
        pivot = less_square(pivot, above);
      }
      R const inverse = inverse_root(ARGUMENTS, pivot, diagonal);
      space[place(i, k)] = rest * inverse;
      if (i == k + 1)
        space[INVERSES + k] = from_real(inverse);
    }
    SHARE();
  }
}

INLINE T unscaled(Workspace space, T x, int row, int side) { return x; }
