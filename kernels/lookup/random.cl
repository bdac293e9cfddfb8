// The twin of Random_generator in random_math.hpp. Each value jumps to its own place in the
// sequence.

#define FIRST_MULTIPLIER 1664525u
#define FIRST_INCREMENT 1013904223u
#define SECOND_MULTIPLIER 69069u

typedef struct
{
  uint x;
  uint y;
  uint start;
  uint increment;
} Generator;

INLINE uint jump(uint x, uint a, uint c, uint steps)
{
  for (; steps != 0; steps >>= 1, c *= a + 1, a *= a)
    if (steps & 1)
      x = a * x + c;
  return x;
}

INLINE uint draw(Generator* g)
{
  g->x = FIRST_MULTIPLIER * g->x + FIRST_INCREMENT;
  g->y = SECOND_MULTIPLIER * g->y + g->increment;
  uint const bits = g->x - g->y;
  if (g->y == g->start)
    g->y = ++g->start;
  return bits;
}

#if !INTEGER
INLINE R sum_of_draws(Generator* g, int const count)
{
  R total = 0;
  for (int i = 0; i < count; ++i)
  {
    uint const bits = draw(g);
#if DOUBLE
    total += (bits + 0.5) * 0x1p-32;
#else
    total += (float)(bits >> 8 | 1) * 0x1p-24f;
#endif
  }
  return total;
}
#endif

INLINE T look_up(PARAMETERS, Values0 number)
{
  ulong const skipped = drawn + number.feed * DRAWS;
  uint const start = 1 + (uint)(skipped >> 32);
  Generator g = {jump(seed, FIRST_MULTIPLIER, FIRST_INCREMENT, (uint)skipped),
                 jump(start, SECOND_MULTIPLIER, increment, (uint)skipped), start, increment};
#if INTEGER
  uint const high = draw(&g);
  ulong const bits = upsample(high, draw(&g));
  return (T)(lowest + (choices == 0 ? bits : mul_hi(bits, choices)));
#elif COMPLEX
  R const s = sum_of_draws(&g, DRAWS / 2);
  R const t = sum_of_draws(&g, DRAWS / 2);
  return NORMAL ? (T)(3 - (s + t), s - t) : (T)(s, t);
#else
  R const s = sum_of_draws(&g, DRAWS);
  return NORMAL ? 6 - s : s;
#endif
}
