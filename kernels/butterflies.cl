// Forward transforms of 2, 4, 8 and 16 values in registers, with the results in natural order.
// R is the real type, C its vector of two, and LITERAL(x) the constant x in that precision.

INLINE C times(C a, C b) { return (C)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// Turns clockwise by a quarter, an eighth and three eighths of a circle.
INLINE C quarter_turn(C a) { return (C)(a.y, -a.x); }
INLINE C eighth_turn(C a) { return (a + quarter_turn(a)) * LITERAL(0.70710678118654752440); }
INLINE C three_eighths_turn(C a) { return quarter_turn(eighth_turn(a)); }

INLINE void dft2(C* a, C* b)
{
  C const difference = *a - *b;
  *a += *b;
  *b = difference;
}

INLINE void dft4(C* a, C* b, C* c, C* d)
{
  C const even_sum = *a + *c;
  C const even_difference = *a - *c;
  C const odd_sum = *b + *d;
  C const odd_difference = quarter_turn(*b - *d);
  *a = even_sum + odd_sum;
  *b = even_difference + odd_difference;
  *c = even_sum - odd_sum;
  *d = even_difference - odd_difference;
}

INLINE void dft8(C* x)
{
  C even[4] = {x[0], x[2], x[4], x[6]};
  C odd[4] = {x[1], x[3], x[5], x[7]};
  dft4(even, even + 1, even + 2, even + 3);
  dft4(odd, odd + 1, odd + 2, odd + 3);
  odd[1] = eighth_turn(odd[1]);
  odd[2] = quarter_turn(odd[2]);
  odd[3] = three_eighths_turn(odd[3]);
#pragma unroll
  for (int k = 0; k < 4; ++k)
  {
    x[k] = even[k] + odd[k];
    x[k + 4] = even[k] - odd[k];
  }
}

INLINE void dft16(C* x)
{
  C const w1 = (C)(LITERAL(0.92387953251128675613), -LITERAL(0.38268343236508977173));
  C const w3 = -w1.yx;

  // y[4 n + k] is bin k of the values n, n + 4, n + 8 and n + 12, turned by n k sixteenths.
  C y[16];
#pragma unroll
  for (int n = 0; n < 4; ++n)
  {
#pragma unroll
    for (int k = 0; k < 4; ++k)
      y[4 * n + k] = x[n + 4 * k];
    dft4(y + 4 * n, y + 4 * n + 1, y + 4 * n + 2, y + 4 * n + 3);
  }
  y[5] = times(y[5], w1);
  y[6] = eighth_turn(y[6]);
  y[7] = times(y[7], w3);
  y[9] = eighth_turn(y[9]);
  y[10] = quarter_turn(y[10]);
  y[11] = three_eighths_turn(y[11]);
  y[13] = times(y[13], w3);
  y[14] = three_eighths_turn(y[14]);
  y[15] = times(y[15], -w1);
#pragma unroll
  for (int k = 0; k < 4; ++k)
    dft4(y + k, y + k + 4, y + k + 8, y + k + 12);
#pragma unroll
  for (int k = 0; k < 16; ++k)
    x[k] = y[k];
}

INLINE void dft(C* x, int const radix)
{
  if (radix == 2)
    dft2(x, x + 1);
  else if (radix == 4)
    dft4(x, x + 1, x + 2, x + 3);
  else if (radix == 8)
    dft8(x);
  else if (radix == 16)
    dft16(x);
}
