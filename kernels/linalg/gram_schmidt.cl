// QR by modified Gram-Schmidt. With the right sides as further columns it is as stable for least
// squares as reflections are, and it never moves a pivot between items.
//
// A column is cut into PARTS, of every PARTS-th row. So the shares, numbered along the rows, lie
// side by side in memory.

#define SHARES (PARTS * WIDTH)

// For each column, the power of two that was taken out of it, so that no square leaves the range.
#define EXPONENTS (INVERSES + COLUMNS)
// For each column, less the squared norm that it has lost so far.
#define LOSSES (EXPONENTS + WIDTH)
// A result for each share.
#define PARTIALS (LOSSES + WIDTH)
#define SYSTEM (PARTIALS + SHARES)
#define SYSTEM_END (SYSTEM + ROWS * WIDTH)

INLINE void put(Workspace space, Entry entry, T value)
{
  space[SYSTEM + entry.row * WIDTH + entry.column] = value;
}

INLINE void scale_columns(Workspace space, int lane)
{
  for (int share = lane; share < SHARES; share += LANES)
  {
    R largest = 0;
#pragma unroll 4
    for (int at = SYSTEM + share; at < SYSTEM_END; at += SHARES)
      largest = fmax(largest, larger_part(space[at]));
    space[PARTIALS + share] = from_real(largest);
  }
  SHARE();

  for (int share = lane; share < SHARES; share += LANES)
  {
    R largest = 0;
    for (int other = share % WIDTH; other < SHARES; other += WIDTH)
      largest = fmax(largest, real_part(space[PARTIALS + other]));
    int const limit = sizeof(R) == 4 ? 126 : 1022;
    int const exponent = clamp(ilogb(largest), -limit, limit);
    R const scale = ldexp((R)1, -exponent);
#pragma unroll 4
    for (int at = SYSTEM + share; at < SYSTEM_END; at += SHARES)
      space[at] *= scale;
    if (share < WIDTH)
    {
      space[EXPONENTS + share] = from_real(exponent);
      space[LOSSES + share] = from_real(0);
    }
  }
  SHARE();
}

// A share's part of the product of column k with the conjugate of its own column.
INLINE void multiply_share(Workspace space, int share, int k)
{
  int const to_k = k - share % WIDTH;
  T sum = from_real(0);
#pragma unroll 4
  for (int at = SYSTEM + share; at < SYSTEM_END; at += SHARES)
    sum = multiply_add(conjugate(space[at]), space[at + to_k], sum);
  space[PARTIALS + share] = sum;
}

INLINE T whole_product(Workspace space, int column)
{
  T sum = space[PARTIALS + column];
#pragma unroll 4
  for (int part = 1; part < PARTS; ++part)
    sum += space[PARTIALS + part * WIDTH + column];
  return sum;
}

// Takes column k out of a share of a later one.
INLINE void reduce_share(PARAMETERS, Workspace space, int share, int k)
{
  int const column = share % WIDTH;
  R const pivot = real_part(whole_product(space, k));
  T const product = whole_product(space, column);
  T const multiple = -conjugate(product) / pivot;
#pragma unroll 4
  for (int at = SYSTEM + share; at < SYSTEM_END; at += SHARES)
    space[at] = multiply_add(multiple, space[at + k - column], space[at]);
  if (share >= WIDTH)
    return;

  R const inverse = inverse_root(ARGUMENTS, pivot, pivot - real_part(space[LOSSES + k]));
  T const entry = product * inverse;
  space[place(column, k)] = entry;
  space[LOSSES + column] = from_real(less_square(real_part(space[LOSSES + column]), entry));
  if (column == k + 1)
    space[INVERSES + k] = from_real(inverse);
}

INLINE void factorise(PARAMETERS, Workspace space, int lane)
{
  scale_columns(space, lane);
#pragma unroll 1
  for (int k = 0; k < COLUMNS; ++k)
  {
    for (int share = lane; share < SHARES; share += LANES)
      if (share % WIDTH >= k)
        multiply_share(space, share, k);
    SHARE();
    for (int share = lane; share < SHARES; share += LANES)
      if (share % WIDTH > k)
        reduce_share(ARGUMENTS, space, share, k);
    SHARE();
  }
}

INLINE T unscaled(Workspace space, T x, int row, int side)
{
  return shifted(x, (int)real_part(space[EXPONENTS + COLUMNS + side] - space[EXPONENTS + row]));
}
