// The multiplications of a transform. R is the real type, C its vector of two, and LITERAL(x) the
// constant x in that precision.

INLINE C times(C a, C b) { return (C)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// Clockwise, by a quarter and by an eighth of a circle.
INLINE C quarter_turn(C a) { return (C)(a.y, -a.x); }
INLINE C eighth_turn(C a) { return (a + quarter_turn(a)) * LITERAL(0.70710678118654752440); }

// Multiplies x[r] by w^r, and by `*base` if there is one. It is given the powers 1, 4 and 16 of w:
// the others cost less to multiply out than to load.
INLINE void times_powers_of(C* x, int const count, C w, C w4, C w16, C const* base)
{
  C low[4];
  low[1] = w;
  low[2] = times(low[1], low[1]);
  low[3] = times(low[1], low[2]);
  C high[8];
  high[1] = w4;
  high[2] = times(high[1], high[1]);
  high[3] = times(high[1], high[2]);
  high[4] = w16;
#pragma unroll
  for (int h = 1; h < 4; ++h)
    high[4 + h] = times(high[4], high[h]);
  if (base)
  {
    high[0] = *base;
#pragma unroll
    for (int h = 1; h < 8; ++h)
      high[h] = times(high[h], *base);
  }

#pragma unroll
  for (int r = 0; r < count; ++r)
    if (base || r >= 4)
      x[r] = times(x[r], r % 4 == 0 ? high[r / 4] : times(high[r / 4], low[r % 4]));
    else if (r > 0)
      x[r] = times(x[r], low[r]);
}

// The same, with those three powers `pitch` apart in a table.
INLINE void times_powers(C* x, int const count, __global C const* powers, idx pitch, C const* base)
{
  C const w = powers[0];
  times_powers_of(x, count, w, count > 4 ? powers[pitch] : w, count > 16 ? powers[2 * pitch] : w,
                  base);
}
