// Reduces the lower triangle of a Hermitian A to herm(Q) A Q, which is real and tridiagonal. An
// item takes a row. With VECTORS, Q then replaces A.

// The part of A from (k + 1, k + 1) on, which reflection k changes.
INLINE __local T* corner(__local Workspace* space, int k)
{
  return space->a + (k + 1) * (PITCH + 1);
}

INLINE T row_times_v(__local T const* a, int i, int count, __local T const* v)
{
  T sum = from_real(0);
#pragma unroll 4
  for (int j = 0; j < count; ++j)
  {
    T const entry = a[max(i, j) * PITCH + min(i, j)];
    sum = multiply_add(j > i ? conjugate(entry) : entry, v[j], sum);
  }
  return sum;
}

// With p = tau A v, herm(H) A H is A - v herm(p) - (p - tau herm(p) v v) herm(v).
INLINE void reflect_row(__local Workspace* space, __local T* row, int i, int count, T tau)
{
  __local T const* const v = space->v;
  __local T const* const p = space->product;
  T sum = from_real(0);
#pragma unroll 4
  for (int j = 0; j < count; ++j)
    sum = multiply_add(conjugate(p[j]), v[j], sum);
  T const of_p = -v[i];
  T const of_v = real_part(times(tau, sum)) * v[i] - p[i];
#pragma unroll 4
  for (int j = 0; j <= i; ++j)
    row[j] = multiply_add(of_p, conjugate(p[j]), multiply_add(of_v, conjugate(v[j]), row[j]));
  row[i] = from_real(real_part(row[i]));
}

// Multiplies the reflections together from the last one back, so that Q grows only over those that
// it has used. An item takes a column.
INLINE void form_q(__local Workspace* space, int lane)
{
#pragma unroll 1
  for (int k = ORDER - 2; k >= -1; --k)
  {
    int const count = ORDER - 1 - k;
    __local T* const q = corner(space, k);
    FOR_OWN(j, 0, count)
    {
      for (int i = 0; i < (j == 0 ? count : 1); ++i)
        q[i * PITCH + j] = from_real(i == j ? 1 : 0);
      if (k >= 0)
        reflect(q + j, PITCH, count, q - 1, PITCH, space->taus[k]);
    }
    SHARE();
  }
}

INLINE void reduce(__local Workspace* space, int lane)
{
#pragma unroll 1
  for (int k = 0; k < ORDER - 1; ++k)
  {
    int const count = ORDER - 1 - k;
    __local T* const rest = corner(space, k);
    Reflection const h = find_reflection(rest - 1, PITCH, count, space->v, lane);
    if (lane == 0)
    {
      space->taus[k] = h.tau;
      space->beside[k] = h.beta;
    }
    SHARE();
    FOR_OWN(i, 0, count)
    {
      space->product[i] = times(h.tau, row_times_v(rest, i, count, space->v));
      rest[i * PITCH - 1] = space->v[i];
    }
    SHARE();
    FOR_OWN(i, 0, count)
      reflect_row(space, rest + i * PITCH, i, count, h.tau);
    SHARE();
  }
  FOR_OWN(i, 0, ORDER)
    space->diagonal[i] = real_part(space->a[i * (PITCH + 1)]);
  SHARE();
  if (VECTORS)
    form_q(space, lane);
}
