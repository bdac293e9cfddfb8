// Inverts a batch by Gauss-Jordan elimination in place, with partial pivoting. An item takes a
// column. A zero pivot, or an entry that is not finite, shows in the condition number.

// src/codegen/linalg/decompose.cpp counts its bytes.
typedef struct
{
  T a[ORDER * PITCH];
  T pivot_column[ORDER];
  // The 1-norms of the scaled matrix's columns, and of its inverse's.
  R norms[ORDER];
  R inverse_norms[ORDER];
  // The powers of two that were taken out.
  int row_exponents[ORDER];
  int column_exponents[ORDER];
  // The row of A that is now in each place.
  int rows[ORDER];
} Workspace;

// Beyond any difference of two exponents, and too small for an int to overflow.
#define EXPONENT_LIMIT 4096

INLINE int exponent_of(T a)
{
  return clamp(ilogb(larger_part(a)), -EXPONENT_LIMIT, EXPONENT_LIMIT);
}

INLINE R column_norm(__local T const* column)
{
  R sum = 0;
#pragma unroll 4
  for (int i = 0; i < ORDER; ++i)
    sum += sum_of_parts(column[i * PITCH]);
  return sum;
}

// Each entry is scaled only once, so none underflows on the way.
INLINE void equilibrate(__local Workspace* space, int lane)
{
  FOR_OWN(i, 0, ORDER)
  {
    int exponent = -EXPONENT_LIMIT;
    for (int j = 0; j < ORDER; ++j)
      exponent = max(exponent, exponent_of(space->a[i * PITCH + j]));
    space->row_exponents[i] = exponent;
    space->rows[i] = i;
  }
  SHARE();
  FOR_OWN(j, 0, ORDER)
  {
    __local T* const column = space->a + j;
    int exponent = -EXPONENT_LIMIT;
    for (int i = 0; i < ORDER; ++i)
      exponent = max(exponent, exponent_of(column[i * PITCH]) - space->row_exponents[i]);
    for (int i = 0; i < ORDER; ++i)
      column[i * PITCH] = shifted(column[i * PITCH], -exponent - space->row_exponents[i]);
    space->column_exponents[j] = exponent;
    space->norms[j] = column_norm(column);
  }
  SHARE();
}

// Column k becomes a column of the inverse, which starts as one of the identity.
INLINE void eliminate(__local Workspace* space, int k, int lane)
{
  __local T* const factors = space->pivot_column;
  FOR_OWN(i, 0, ORDER)
  {
    factors[i] = space->a[i * PITCH + k];
    space->a[i * PITCH + k] = from_real(0);
  }
  SHARE();

  // Each item finds the pivot's row for itself.
  int p = k;
  R largest = 0;
#pragma unroll 4
  for (int i = k; i < ORDER; ++i)
  {
    R const size = sum_of_parts(factors[i]);
    p = size > largest ? i : p;
    largest = fmax(largest, size);
  }
  T const reciprocal = conjugate(factors[p]) / -less_square(0, factors[p]);
  FOR_OWN(j, 0, ORDER)
  {
    __local T* const column = space->a + j;
    T const top = j == k ? reciprocal : times(reciprocal, column[p * PITCH]);
#pragma unroll 4
    for (int i = 0; i < ORDER; ++i)
      column[i * PITCH] = multiply_add(-top, factors[i], column[i * PITCH]);
    column[p * PITCH] = column[k * PITCH];
    column[k * PITCH] = top;
  }
  if (lane == 0)
  {
    int const row = space->rows[p];
    space->rows[p] = space->rows[k];
    space->rows[k] = row;
  }
  SHARE();
}

// Column j is column rows[j] of the inverse. If it overflows, its norm becomes infinite.
INLINE void unscale_column(__local Workspace* space, int j)
{
  __local T* const column = space->a + j;
  R const norm = column_norm(column);
  int const exponent = space->row_exponents[space->rows[j]];
  bool finite = true;
  for (int i = 0; i < ORDER; ++i)
  {
    column[i * PITCH] = shifted(column[i * PITCH], -exponent - space->column_exponents[i]);
    finite &= is_finite(column[i * PITCH]);
  }
  space->inverse_norms[j] = finite ? norm : (R)INFINITY;
}

// See ir/numerics/pivots.hpp.
INLINE bool is_regular(PARAMETERS, __local Workspace const* space)
{
  R norm = 0;
  R inverse_norm = 0;
  bool finite = true;
  for (int j = 0; j < ORDER; ++j)
  {
    norm = fmax(norm, space->norms[j]);
    inverse_norm = fmax(inverse_norm, space->inverse_norms[j]);
    finite &= isfinite(space->norms[j]) != 0;
  }
  return finite && norm * inverse_norm < condition_limit;
}

KERNEL invert(PARAMETERS)
{
  __local Workspace spaces[MATRICES];
  __local Workspace* const space = spaces + get_local_id(0) / LANES;
  int const lane = get_local_id(0) % LANES;

  load_matrix(ARGUMENTS, space->a, lane);
  SHARE();
  equilibrate(space, lane);
#pragma unroll 1
  for (int k = 0; k < ORDER; ++k)
    eliminate(space, k, lane);
  FOR_OWN(j, 0, ORDER)
    unscale_column(space, j);
  SHARE();

  idx const matrix = own_matrix();
  if (matrix < batch)
  {
    bool const is_good = is_regular(ARGUMENTS, space);
    if (lane == 0)
      succeeded[matrix] = is_good;
    FOR_OWN(j, 0, ORDER)
      for (int i = 0; i < ORDER; ++i)
      {
        T const entry = is_good ? space->a[i * PITCH + j] : from_real(0);
        idx const line = matrix * ORDER + i;
        int const column = space->rows[j];
        store1(ARGUMENTS, line, column, evaluate1(ARGUMENTS, line, column, entry));
      }
  }
}
