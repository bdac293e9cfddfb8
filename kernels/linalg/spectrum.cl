// The eigenvalues or singular values of a batch, given a `reduce` to tridiagonal form.

// Brings the largest part of any entry to between 1 and 2, and returns what it was. A matrix that
// is not finite becomes zero, which takes no sweeps.
INLINE R load_scaled(PARAMETERS, __local Workspace* space, int lane)
{
  space->largest[lane] = load_matrix(ARGUMENTS, space->a, lane);
  SHARE();
  R largest = 0;
  for (int other = 0; other < LANES; ++other)
    largest = fmax(largest, space->largest[other]);
  bool const is_usable = largest > 0 && isfinite(largest);
  int const exponent = is_usable ? ilogb(largest) : 0;
  FOR_OWN(n, 0, HEIGHT * ORDER)
  {
    __local T* const entry = space->a + n / ORDER * PITCH + n % ORDER;
    *entry = is_usable ? shifted(*entry, -exponent) : from_real(0);
  }
  SHARE();
  return largest;
}

INLINE void sort_diagonal(__local Workspace* space, int lane)
{
  FOR_OWN(i, 0, LENGTH)
  {
    R const value = space->diagonal[i];
    int rank = 0;
#pragma unroll 4
    for (int j = 0; j < LENGTH; ++j)
      rank += space->diagonal[j] < value || (space->diagonal[j] == value && j < i);
    space->sorted[rank] = i;
  }
  SHARE();
}

// Eigenvalues rise. Singular values are the upper half, falling.
INLINE R nth_value(__local Workspace const* space, int n, int exponent)
{
  R const value = space->diagonal[space->sorted[HERMITIAN ? n : LENGTH - 1 - n]];
  return ldexp(HERMITIAN || value > 0 ? value : 0, exponent);
}

KERNEL spectrum(PARAMETERS)
{
  __local Workspace spaces[MATRICES];
  __local Workspace* const space = spaces + get_local_id(0) / LANES;
  int const lane = get_local_id(0) % LANES;

  R const largest = load_scaled(ARGUMENTS, space, lane);
  reduce(space, lane);
  bool const converged = diagonalise(spaces, space, lane);
  sort_diagonal(space, lane);

  idx const matrix = own_matrix();
  if (matrix < batch)
  {
    int const exponent = largest > 0 && isfinite(largest) ? ilogb(largest) : 0;
    bool const is_good = converged && isfinite(largest) &&
                         isfinite(nth_value(space, 0, exponent)) &&
                         isfinite(nth_value(space, ORDER - 1, exponent));
    if (lane == 0)
      succeeded[matrix] = is_good;
    FOR_OWN(n, 0, ORDER)
    {
      R const value = is_good ? nth_value(space, n, exponent) : 0;
#if VECTORS
      eigenvalues[values_offset + matrix * values_stride0 + n * values_stride1] = value;
      for (int i = 0; i < ORDER; ++i)
      {
        T const entry = is_good ? space->a[i * PITCH + space->sorted[n]] : from_real(0);
        idx const line = matrix * ORDER + i;
        store1(ARGUMENTS, line, n, evaluate1(ARGUMENTS, line, n, entry));
      }
#else
      store1(ARGUMENTS, matrix, n, evaluate1(ARGUMENTS, matrix, n, value));
#endif
    }
  }
}
